document.getElementById('scripted').append(page.el('b', {}, page.data.text));
page.chart('chart', {xAxis: {type: 'category', data: [page.data.text]}, yAxis: {}, series: [{type: 'bar', data: [1]}]})
  .dispatchAction({type: 'showTip', seriesIndex: 0, dataIndex: 0});
