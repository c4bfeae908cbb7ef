'use strict';

// Every answer and table is already in the page. This script only chooses which to show, and draws the charts.
(() => {
  const all = selector => [...document.querySelectorAll(selector)];
  const byId = id => document.getElementById(id);

  /**
   * The element whose data attributes best fit these selects, which are then set to it. The select that the reader just
   * changed counts most, so a combination that was not measured gives way to the nearest that was.
   */
  function choose(elements, selects, changed) {
    const fit = element => Object.entries(selects).reduce((sum, [name, select], i) =>
      sum + (element.dataset[name] !== select.value ? 0 : select === changed ? 100 : 4 >> i), 0);
    const best = elements.reduce((a, b) => fit(b) > fit(a) ? b : a);
    Object.entries(selects).forEach(([name, select]) => select.value = best.dataset[name]);
    return best;
  }

  let pick = '';

  function showAnswer(changed) {
    const selects = {workload: byId('workload'), threads: byId('threads'), dispatch: byId('dispatch')};
    const cell = choose(all('.ranking'), selects, changed).dataset;
    const position = [cell.when, byId('need').value, byId('priority').value].join(' ');
    const answer = all('.answer').find(element => element.dataset.when === position).dataset;
    const shown = [cell.when, cell.group, position, answer.advice];
    all('[data-when]').forEach(element => element.hidden = !shown.includes(element.dataset.when));
    pick = answer.pick;
    all('tbody tr').forEach(row =>
      row.classList.toggle('pick', row.cells[0].firstChild?.textContent.replace(/^\d+\. /, '') === pick));
  }

  function duration(nanos) {
    const [unit, size] = [['s', 1e9], ['ms', 1e6], ['µs', 1e3]].find(([, size]) => nanos >= size) ?? ['ns', 1];
    return page.number(nanos / size, nanos < 10 * size ? 1 : 0) + ' ' + unit;
  }

  function drawCharts() {
    all('.chart').forEach((element, i) => page.chart(element.id, () => {
      const chart = page.data.charts[i];
      const narrow = element.clientWidth < 640;
      const colorOf = line => line.name === pick ? page.color('accent') : line.reference ? page.color('muted')
        : page.palette[1 + page.data.contenders.indexOf(line.name) % (page.palette.length - 1)];
      return {
        grid: {top: 34, right: narrow ? 24 : 190, bottom: narrow ? 34 + 24 * Math.ceil(chart.lines.length / 2.5) : 36},
        legend: narrow ? {bottom: 0, left: 0, itemWidth: 16} : {orient: 'vertical', right: 0, top: 'middle'},
        tooltip: {order: 'valueAsc', valueFormatter: value => value > 0 ? duration(value) : 'not measured'},
        xAxis: {type: 'category', data: chart.steps, name: chart.xTitle, nameLocation: 'middle', nameGap: 28},
        yAxis: {type: 'log', name: chart.yTitle + ', log scale', nameTextStyle: {align: 'left'}, axisLabel: {formatter: duration}},
        series: chart.lines.map(line => ({
          type: 'line',
          name: line.name,
          data: line.values.map(value => value > 0 ? value : null),
          color: colorOf(line),
          z: line.name === pick ? 4 : 3,
          symbol: 'circle',
          symbolSize: line.name === pick ? 8 : 5,
          lineStyle: {width: line.name === pick ? 3.5 : 1.5, type: line.reference ? 'dashed' : 'solid'},
          emphasis: {focus: 'series'},
        })),
      };
    }));
  }

  const flames = all('.flame');
  const flameSelects = {contender: byId('flame-contender'), kind: byId('flame-kind'), workload: byId('flame-workload')};

  async function showFlame(changed) {
    const flame = choose(flames, flameSelects, changed);
    flames.forEach(element => element.hidden = element !== flame);
    const holder = byId('flame-frame');
    holder.hidden = !flame.dataset.graph;
    if (holder.hidden) {
      holder.replaceChildren();
      return;
    }
    // Not sandboxed: the graph measures itself once, as it loads, and a frame in another process has no size by then.
    const frame = page.el('iframe', {title: 'Flame graph'});
    frame.style.height = 16 * flame.dataset.depth + 90 + 'px';
    const bytes = Uint8Array.from(atob(flame.dataset.graph), character => character.charCodeAt(0));
    const html = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).text();
    frame.srcdoc = html.replace('<head>', '<head><base target="_blank"><style>h1 {visibility: hidden}</style>');
    if (!flame.hidden) {
      holder.replaceChildren(frame);
      holder.scrollTop = holder.scrollHeight;
    }
  }

  if (byId('switches')) {
    showAnswer();
    byId('switches').addEventListener('change', event => {
      showAnswer(event.target);
      drawCharts();
    });
  }
  drawCharts();

  if (flames.length) {
    const labels = new Map([['cpu', 'CPU'], ['alloc', 'allocation'], ['lock', 'lock contention']]);
    Object.entries(flameSelects).forEach(([name, select]) =>
      new Set(flames.map(flame => flame.dataset[name])).forEach(value =>
        select.append(page.el('option', {value}, name === 'kind' ? labels.get(value) : value))));
    flameSelects.contender.value = pick;
    showFlame(flameSelects.contender);
    byId('flame-switches').addEventListener('change', event => showFlame(event.target));
  }

  // A flame graph and a chart's legend are laid out for the width that they were drawn at.
  let width = innerWidth;
  addEventListener('resize', () => {
    if (width !== innerWidth) {
      width = innerWidth;
      drawCharts();
      if (flames.length) {
        showFlame();
      }
    }
  });

  all('.copy').forEach(button => button.addEventListener('click', () => {
    const code = button.parentElement.nextElementSibling;
    getSelection().selectAllChildren(code);
    navigator.clipboard?.writeText(code.textContent).then(() => button.textContent = 'Copied', () => {});
  }));
})();
