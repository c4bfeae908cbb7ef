'use strict';

/** What every page's script can use. Nothing here parses text as HTML. */
const page = (() => {
  const dark = matchMedia('(prefers-color-scheme: dark)');
  const charts = new Map();
  const palette = ['#3b7ddd', '#e8833a', '#2fa36b', '#d6524a', '#8e6bd1', '#1fa8b8', '#c9a227', '#d467a8',
    '#7b8794', '#8a6a4f', '#7fb142', '#5560c4'];

  /** A colour of the style sheet, such as 'accent', 'good', 'bad', 'muted' or 'bar'. */
  const color = name => getComputedStyle(document.documentElement).getPropertyValue('--' + name).trim();

  function theme() {
    const axis = {
      axisLine: {lineStyle: {color: color('line')}},
      axisTick: {show: false},
      axisLabel: {color: color('muted'), hideOverlap: true},
      nameTextStyle: {color: color('muted')},
      splitLine: {lineStyle: {color: color('line')}},
    };
    return {
      color: palette,
      textStyle: {fontFamily: getComputedStyle(document.body).fontFamily},
      legend: {textStyle: {color: color('ink')}, pageTextStyle: {color: color('muted')}},
      tooltip: {backgroundColor: color('card'), borderColor: color('line'), textStyle: {color: color('ink')}},
      categoryAxis: axis, valueAxis: axis, logAxis: axis, timeAxis: axis,
    };
  }

  /**
   * Draws, or draws again, a line, bar, scatter or pie chart in the element with this id. The option may be a function,
   * which is called again when the colour scheme changes. Tooltips are drawn as text, so a formatter returns no HTML.
   */
  function chart(id, option) {
    const element = document.getElementById(id);
    if (!charts.has(id)) {
      new ResizeObserver(() => echarts.getInstanceByDom(element).resize()).observe(element);
    }
    charts.set(id, option);
    echarts.dispose(element);
    const instance = echarts.init(element, theme(), {renderer: 'svg'});
    const own = typeof option === 'function' ? option() : option;
    instance.setOption({
      animation: false,
      useUTC: true,
      ...own,
      grid: Array.isArray(own.grid) ? own.grid : {left: 12, right: 24, top: 40, bottom: 28, containLabel: true, ...own.grid},
      tooltip: {trigger: 'axis', confine: true, ...own.tooltip, renderMode: 'richText'},
    });
    return instance;
  }
  dark.addEventListener('change', () => charts.forEach((option, id) => chart(id, option)));

  /** An element with these attributes and children; a child that is a string stays text. */
  function el(tag, attributes, ...children) {
    const element = document.createElement(tag);
    Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
    element.append(...children);
    return element;
  }

  /** A number with thousands separators, whatever the reader's locale. */
  const number = (value, decimals = 0) => value.toLocaleString('en-US', {maximumFractionDigits: decimals});

  return {data: JSON.parse(document.getElementById('page-data').textContent), chart, color, palette, el, number};
})();
