'use strict';

/** What every page's script can use. Nothing here parses text as HTML. */
const page = (() => {
  const dark = matchMedia('(prefers-color-scheme: dark)');
  const charts = new Map();

  /** Colours that can be told apart on both backgrounds. Take them through colorOf, which never repeats one. */
  const palette = ['#3b7ddd', '#e8833a', '#2fa36b', '#d63a3a', '#9467e0', '#17b8cf', '#c9b020', '#e377c2', '#7b8794',
    '#96603f', '#8fc93a', '#a8267f', '#0f7a80', '#f5a3a0', '#5148b8', '#9dc1f0', '#6b7a1e', '#74d6b0'];
  const colorOf = index => palette[index] ?? `hsl(${Math.round(index * 137.5) % 360}, 45%, 55%)`;

  /** A colour of the style sheet, such as 'accent', 'good', 'bad', 'muted' or 'bar'. */
  const color = name => getComputedStyle(document.documentElement).getPropertyValue('--' + name).trim();

  /** An element with these attributes and children; a child that is a string stays text. */
  function el(tag, attributes, ...children) {
    const element = document.createElement(tag);
    Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
    element.append(...children);
    return element;
  }

  /** A number with thousands separators, whatever the reader's locale. */
  const number = (value, decimals = 0) => value.toLocaleString('en-US', {maximumFractionDigits: decimals});

  /** '1 client', '2 clients'. */
  const count = (value, one, many = one + 's') => `${number(value)} ${value === 1 ? one : many}`;

  const swatch = background => el('i', {class: 'swatch', style: `background: ${background}`});

  function theme() {
    const axis = {
      axisLine: {lineStyle: {color: color('line')}},
      axisTick: {show: false},
      axisLabel: {color: color('muted'), hideOverlap: true},
      nameTextStyle: {color: color('muted')},
      splitLine: {lineStyle: {color: color('line')}},
    };
    return {
      textStyle: {fontFamily: getComputedStyle(document.body).fontFamily},
      tooltip: {backgroundColor: color('card'), borderColor: color('line'), textStyle: {color: color('ink')}},
      categoryAxis: axis, valueAxis: axis, logAxis: axis, timeAxis: axis,
    };
  }

  /** A tooltip's content, largest value first. It is an element and not HTML, so that a name stays text. */
  function tip(points, {formatter, valueFormatter = value => number(value, 2)} = {}) {
    if (formatter) {
      return el('div', {class: 'tip'}, formatter(points));
    }
    const valueOf = point => Array.isArray(point.value) ? point.value[1] : point.value;
    const known = [points].flat().filter(point => Number.isFinite(valueOf(point)));
    return el('div', {class: 'tip'}, el('b', {}, [points].flat()[0].axisValueLabel ?? ''), ...known
      .sort((a, b) => valueOf(b) - valueOf(a))
      .flatMap(point => ['\n', swatch(point.color), `${point.seriesName}: ${valueFormatter(valueOf(point))}`]));
  }

  /** Buttons that wrap, each of which shows or hides the series of its name. */
  function legend(state, series) {
    const named = series.filter((each, i) => each.name && series.findIndex(other => other.name === each.name) === i);
    return named.map(({name, color}) => {
      const button = el('button', {type: 'button', 'aria-pressed': !state.off.has(name)}, swatch(color), name);
      button.addEventListener('click', () => {
        button.setAttribute('aria-pressed', state.off.delete(name) || !state.off.add(name));
        state.instance.dispatchAction({type: 'legendToggleSelect', name});
      });
      return button;
    });
  }

  /** Moves the tooltip along the x axis, from one point of the shown series to the next. */
  function walk(state, event) {
    const stops = new Map();
    state.series.forEach(({name, data}, seriesIndex) => state.off.has(name) || data.forEach((item, dataIndex) => {
      const value = item?.value ?? item;
      const [x, y] = Array.isArray(value) ? value : [dataIndex, value];
      if (y !== null && !stops.has(x)) {
        stops.set(x, {seriesIndex, dataIndex});
      }
    }));
    const leap = Math.ceil(stops.size / 10);
    const step = {ArrowRight: 1, ArrowLeft: -1, PageDown: leap, PageUp: -leap, End: Infinity, Home: -Infinity}[event.key];
    if (event.key === 'Escape') {
      state.instance.dispatchAction({type: 'hideTip'});
    } else if (step && stops.size) {
      event.preventDefault();
      state.at = Math.max(0, Math.min(stops.size - 1, state.at + step));
      state.instance.dispatchAction({type: 'showTip', ...[...stops].sort(([a], [b]) => a - b)[state.at][1]});
    }
  }

  /** Gives a chart's element its legend, its keys and a voice. */
  function equip(element) {
    const state = {at: -1, off: new Set(), legend: el('div', {class: 'legend', role: 'group', 'aria-label': 'Lines to show'})};
    state.spoken = el('div', {class: 'spoken', 'aria-live': 'polite'});
    element.before(state.legend);
    element.after(el('p', {class: 'chart-keys'}, 'Read the values with ← →, Home and End.'), state.spoken);
    element.tabIndex = 0;
    element.setAttribute('role', 'application');
    element.setAttribute('aria-roledescription', 'chart');
    element.addEventListener('keydown', event => walk(state, event));
    element.addEventListener('blur', () => state.instance.dispatchAction({type: 'hideTip'}));
    new ResizeObserver(() => state.instance.resize()).observe(element);
    return state;
  }

  /**
   * Draws, or draws again, a line, bar or scatter chart in the element with this id, which should have an aria-label.
   * The option is ECharts', or a function that returns it, which is called again when the colour scheme changes.
   * `legend: {}` asks for a legend, and a tooltip's formatter returns plain text.
   */
  function chart(id, option) {
    const element = document.getElementById(id);
    const state = charts.get(id) ?? equip(element);
    const own = typeof option === 'function' ? option() : option;
    const names = [...new Set(own.series.map(series => series.name))];
    const series = own.series.map(each =>
      ({color: colorOf(names.indexOf(each.name)), labelLayout: {moveOverlap: 'shiftY', hideOverlap: true}, ...each}));
    echarts.dispose(element);
    charts.set(id, Object.assign(state, {option, series, instance: echarts.init(element, theme(), {renderer: 'svg'})}));
    state.legend.replaceChildren(...own.legend ? legend(state, series) : []);
    state.legend.hidden = !own.legend;
    const formatter = points => {
      const content = tip(points, own.tooltip);
      state.spoken.textContent = document.activeElement === element ? content.textContent : '';
      return content;
    };
    state.instance.setOption({
      animation: false,
      useUTC: true,
      ...own,
      series,
      legend: {show: false, selected: Object.fromEntries([...state.off].map(name => [name, false]))},
      grid: Array.isArray(own.grid) ? own.grid : {left: 12, right: 24, top: 28, bottom: 28, containLabel: true, ...own.grid},
      tooltip: {trigger: 'axis', ...own.tooltip, confine: true, transitionDuration: 0, formatter},
    });
    return state.instance;
  }
  dark.addEventListener('change', () => charts.forEach((state, id) => chart(id, state.option)));

  /**
   * Keeps these selects and inputs in the page's address, under their ids, so that a link or a reload shows the same
   * view. Calls `show` at once, and again with the control whenever the reader changes one.
   */
  function keep(controls, show) {
    const property = control => control.type === 'checkbox' ? 'checked' : 'value';
    const asked = new URLSearchParams(location.search);
    const initial = new Map(controls.map(control => [control, String(control[property(control)])]));
    for (const control of controls) {
      const value = asked.get(control.id);
      if (value !== null && (!control.options || [...control.options].some(option => option.value === value))) {
        control[property(control)] = control.type === 'checkbox' ? value === 'true' : value;
      }
      control.addEventListener(control.options ? 'change' : 'input', () => {
        show(control);
        const address = new URL(location);
        initial.forEach((first, each) => {
          const now = String(each[property(each)]);
          now === first ? address.searchParams.delete(each.id) : address.searchParams.set(each.id, now);
        });
        history.replaceState(null, '', address);
      });
    }
    show();
  }

  // What scrolls must take the focus, or a keyboard cannot reach its far side.
  const scrolling = new ResizeObserver(entries => entries.forEach(({target}) =>
    target.scrollWidth > target.clientWidth ? target.tabIndex = 0 : target.removeAttribute('tabindex')));
  document.querySelectorAll('.scroll, pre').forEach(element => scrolling.observe(element));

  const data = JSON.parse(document.getElementById('page-data').textContent);
  return {data, chart, color, colorOf, swatch, el, number, count, keep};
})();
