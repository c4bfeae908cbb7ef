'use strict';

// Every answer and table is already in the page. This script chooses which to show, and draws the charts.
(() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const byId = id => document.getElementById(id);
  const nameOf = row => row.cells[0].firstChild?.textContent.replace(/^\d+\. /, '');
  const MEGABYTE = 2 ** 20;
  let pick = '';

  function showAnswer() {
    const [clients, budget] = [byId('clients'), byId('budget')];
    const valid = clients.validity.valid && budget.validity.valid;
    byId('bad-number').hidden = valid;
    const allowance = valid && budget.value ? budget.value * MEGABYTE / clients.value : Infinity;

    const position = page.data.positions[['workload', 'need', 'priority'].map(id => byId(id).value).join(' ')];
    const step = allowance === Infinity ? position.unbounded : position.steps.findLast(step => step.bytes <= allowance).parts;
    const shown = [...position.always, ...step];
    all('[data-part]').forEach(element => element.hidden = !shown.includes(element.dataset.part));
    pick = document.querySelector(':not([hidden]) > .answer').dataset.pick;
    all('[data-needs-pick]').forEach(element => element.hidden = !pick);
    all('section:not(#redis) tbody tr').forEach(row => row.classList.toggle('pick', nameOf(row) === pick));
    all('.copy').forEach(button => button.textContent = 'Copy');
    showMemory(clients.validity.valid ? Number(clients.value) : NaN, allowance);
  }

  /** Fills in each limiter's megabytes, and moves those over the budget to the foot of the standing. */
  function showMemory(clients, allowance) {
    const rows = all(':not([hidden]) > .standing tbody tr');
    rows.forEach((row, rank) => {
      const bytes = page.data.bytesPerClient[nameOf(row)] ?? NaN;
      const over = allowance !== Infinity && !(bytes <= allowance);
      const megabytes = bytes * clients / MEGABYTE;
      row.dataset.rank ??= rank;
      row.classList.toggle('muted', over);
      row.lastChild.replaceChildren(
        Number.isNaN(megabytes) ? '–' : megabytes.toLocaleString('en-US', {maximumSignificantDigits: 3}) + ' MB',
        over ? page.el('small', {class: 'bad'}, Number.isNaN(bytes) ? 'not measured' : 'over budget') : '');
    });
    rows.sort((a, b) => a.classList.contains('muted') - b.classList.contains('muted') || a.dataset.rank - b.dataset.rank);
    rows[0]?.parentElement.append(...rows);
  }

  function duration(nanos) {
    const [unit, size] = [['s', 1e9], ['ms', 1e6], ['µs', 1e3]].find(([, size]) => nanos >= size) ?? ['ns', 1];
    return page.number(nanos / size, nanos < 10 * size ? 1 : 0) + ' ' + unit;
  }

  function drawCharts() {
    all('.chart').forEach((element, i) => {
      const chart = page.data.charts[i];
      page.chart(element.id, {
        legend: {},
        grid: {top: 34, bottom: 30},
        tooltip: {valueFormatter: duration},
        xAxis: {type: 'category', data: chart.steps, name: chart.across, nameLocation: 'middle', nameGap: 28},
        yAxis: {type: 'log', name: chart.up + ', log scale', nameTextStyle: {align: 'left'}, axisLabel: {formatter: duration}},
        series: chart.lines.map(line => ({
          type: 'line',
          name: line.name,
          data: line.values.map(value => value > 0 ? value : null),
          color: page.colorOf(page.data.contenders.indexOf(line.name)),
          z: line.name === pick ? 4 : 3,
          symbol: 'circle',
          symbolSize: line.name === pick ? 9 : 5,
          lineStyle: {width: line.name === pick ? 4 : 1.5, type: line.reference ? 'dashed' : 'solid'},
          emphasis: {focus: 'series'},
        })),
      });
    });
  }

  const flames = all('.flame');
  const flameSelects = {contender: byId('flame-contender'), kind: byId('flame-kind'), workload: byId('flame-workload')};
  const kinds = {cpu: 'CPU', alloc: 'allocation', lock: 'lock contention'};

  async function showFlame() {
    const own = flames.filter(({dataset}) => dataset.contender === flameSelects.contender.value);
    const flame = own.find(({dataset}) => dataset.kind === flameSelects.kind.value && dataset.workload === flameSelects.workload.value);
    flames.forEach(element => element.hidden = element !== flame);
    byId('no-flame').hidden = Boolean(flame);
    byId('no-flame').textContent = 'This run did not take that profile. For this contender it has: '
      + own.map(({dataset}) => `${kinds[dataset.kind]} on ${dataset.workload}`).join(', ') + '.';
    if (!flame?.dataset.graph) {
      byId('flame-frame').replaceChildren();
      return;
    }
    // Not sandboxed: the graph measures itself once, as it loads, and a frame in another process has no size by then.
    const frame = page.el('iframe', {title: 'Flame graph'});
    frame.style.height = Math.min(520, 16 * flame.dataset.depth + 160) + 'px';
    const bytes = Uint8Array.from(atob(flame.dataset.graph), character => character.charCodeAt(0));
    const html = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).text();
    frame.srcdoc = html.replace('</head>', '<base target="_blank"><style>#about {display: none}</style></head>');
    if (!flame.hidden) {
      byId('flame-frame').replaceChildren(frame);
    }
  }

  all('form').forEach(form => form.addEventListener('submit', event => event.preventDefault()));

  if (byId('switches')) {
    let drawnFor;
    page.keep([...byId('switches').elements], () => {
      showAnswer();
      if (drawnFor !== pick) {
        drawnFor = pick;
        drawCharts();
      }
    });
  } else {
    drawCharts();
  }

  if (flames.length) {
    Object.entries(flameSelects).forEach(([name, select]) =>
      new Set(flames.map(flame => flame.dataset[name])).forEach(value =>
        select.append(page.el('option', {value}, name === 'kind' ? kinds[value] : value))));
    if (flames.some(flame => flame.dataset.contender === page.data.firstPick)) {
      flameSelects.contender.value = page.data.firstPick;
    }
    page.keep(Object.values(flameSelects), showFlame);

    // A flame graph is laid out for the width and the colour scheme that it was drawn in.
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', showFlame);
    let width = innerWidth;
    addEventListener('resize', () => {
      if (width !== innerWidth) {
        width = innerWidth;
        showFlame();
      }
    });
  }

  all('.copy').forEach(button => button.addEventListener('click', async () => {
    const code = button.parentElement.nextElementSibling;
    getSelection().selectAllChildren(code);
    const copied = await navigator.clipboard?.writeText(code.textContent).then(() => true, () => false);
    all('.copy').forEach(other => other.textContent = other !== button ? 'Copy' : copied ? 'Copied' : 'Selected');
  }));
})();
