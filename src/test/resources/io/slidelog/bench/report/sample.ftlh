<section><p id="text">${text}</p><p id="count">${count}</p><p id="scripted"></p><div class="chart" id="chart"></div></section>
