'use strict';

const {timeline, clients, limits} = page.data;
const colorOf = index => page.palette[(index + 1) % page.palette.length];
const windowOf = limit => limit.limit.split('/')[1];

/** The clients whose peak is above so many permits. */
const refusedAt = (limit, permits) =>
  Object.entries(limit.clientsByPeak).reduce((sum, [peak, count]) => sum + (Number(peak) > permits ? count : 0), 0);

/** The choice lies in the last percent, so the axis is logarithmic. Its foot, below one client's share, stands for none. */
const NONE = 10 ** (Math.ceil(Math.log10(100 / clients)) - 1);
const point = (permits, refused) => [permits, Math.max(NONE, 100 * refused / clients), refused];

/** A step for each peak. */
function steps(limit) {
  let refused = clients;
  return Object.entries({1: 0, ...limit.clientsByPeak}).map(([peak, count]) => {
    refused -= count;
    return point(Number(peak), refused);
  });
}

page.chart('curve', () => {
  const perWindow = limits.filter((limit, i) => limits.findIndex(other => windowOf(other) === windowOf(limit)) === i);
  const curves = perWindow.map(limit => ({
    name: 'per ' + windowOf(limit), type: 'line', step: 'end', showSymbol: false, data: steps(limit),
  }));
  const marks = limits.map(limit => ({
    name: 'per ' + windowOf(limit), type: 'scatter', symbolSize: 10, z: 3, color: page.color('ink'),
    label: {show: true, position: 'top', formatter: () => limit.limit, color: page.color('ink'), backgroundColor: page.color('card')},
    labelLayout: {hideOverlap: true},
    data: [point(limit.permits, refusedAt(limit, limit.permits))],
  }));
  return {
    legend: {type: 'scroll'},
    tooltip: {
      formatter: points => [...new Set(points.map(({seriesName, value}) =>
        `${page.number(value[0])} ${seriesName}: ${page.number(value[2])} clients refused`))].join('\n'),
    },
    xAxis: {type: 'log', min: 1, name: 'permits per window', nameLocation: 'middle', nameGap: 28},
    yAxis: {type: 'log', min: NONE, max: 100, axisLabel: {formatter: share => share < 2 * NONE ? 'none' : page.number(share, 8) + '%'}},
    series: [...curves, ...marks],
  };
});

page.chart('timeline', () => {
  const overTime = counts => counts.map((count, i) => [1000 * (timeline.startSeconds + i * timeline.stepSeconds), count]);
  const line = {type: 'line', showSymbol: timeline.requests.length < 30, symbol: 'circle', lineStyle: {width: 1.5}};
  return {
    legend: {type: 'scroll'},
    xAxis: {type: 'time', splitLine: {show: false}},
    yAxis: {minInterval: 1},
    series: [
      {...line, name: 'requests', color: page.color('bar'), areaStyle: {opacity: 0.25}, data: overTime(timeline.requests)},
      ...limits.map((limit, i) => ({...line, name: 'refused at ' + limit.limit, color: colorOf(i), data: overTime(limit.refused)})),
    ],
  };
});

const choice = document.getElementById('limit');
if (choice) {
  const show = () => document.querySelectorAll('[data-limit]').forEach(part => part.hidden = part.dataset.limit !== choice.value);
  choice.addEventListener('change', show);
  addEventListener('pageshow', show);
}
