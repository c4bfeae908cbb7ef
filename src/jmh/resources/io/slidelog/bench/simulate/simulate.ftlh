<#function percent share><#return (100 * share)?string("0") + "%"></#function>
<#assign met = verdicts?filter(verdict -> verdict.met)?size>
<p class="muted">
  A simulated dependency with ${setup.workers} workers and a mean service time of ${setup.latencyMillis} ms. Its unloaded
  p99 is ${unloadedP99Millis?string("0.#")} ms, and callers give up after ${timeoutMillis} ms.
</p>

<section id="verdict">
  <h2>The default meets its target in ${met} of ${verdicts?size} phases</h2>
  <p>
    The target, once settled: goodput of at least 90% of capacity (or of the calls offered, if fewer), and a p99 within
    twice the unloaded p99. Each pair below is those two figures. It loses to a limiter that is ahead by a point of goodput
    or a twentieth of p99, and not behind by as much in the other.
  </p>
  <div class="scroll"><table>
    <thead><tr><th>Phase</th><th class="num">Default</th></tr></thead>
    <tbody>
    <#list verdicts as verdict>
      <tr>
        <td>
          ${verdict.where}<#if !verdict.met> <span class="tag bad">missed</span></#if>
          <#if verdict.beatenBy?has_content><div class="small muted">Loses to ${verdict.beatenBy?join("; ")}</div></#if>
        </td>
        <td class="num">${verdict.score}</td>
      </tr>
    </#list>
    </tbody>
  </table></div>
</section>

<section>
  <div class="controls">
    <label>Scenario
      <select id="scenario">
        <#list sections as section><option value="${section.id}">${section.title}</option></#list>
      </select>
    </label>
  </div>
  <#list sections as section>
    <p data-scenario="${section.id}">${section.description}</p>
  </#list>
  <div id="limiters" role="group" aria-label="Limiters to draw" style="display: flex; flex-wrap: wrap; gap: 4px 16px; margin: 12px 0"></div>
  <h3>Limit <span class="muted small">calls in flight, mean of each step, log scale; dashed: workers</span></h3>
  <div class="chart" id="limit" style="height: 260px"></div>
  <h3>Goodput <span class="muted small">successes a second; dashed: attainable</span></h3>
  <div class="chart" id="goodput" style="height: 260px"></div>
  <h3>p99 <span class="muted small">milliseconds, of admitted calls, log scale; dashed: target</span></h3>
  <div class="chart" id="p99" style="height: 260px"></div>
  <#list sections as section>
    <div class="scroll" data-scenario="${section.id}"><table>
      <thead>
        <tr><th rowspan="2">Limiter</th><#list section.phases as phase><th class="num" colspan="3">${phase}</th></#list></tr>
        <tr><#list section.phases as phase><th class="num">Goodput</th><th class="num">p99</th><th class="num">Rejected</th></#list></tr>
      </thead>
      <tbody>
      <#list section.rows as row>
        <tr>
          <td>${row.limiter}</td>
          <#list row.cells as cell>
            <td class="num<#if !cell.goodputMet> bad</#if>">${percent(cell.goodput)}</td>
            <td class="num<#if !cell.p99Met> bad</#if>">${cell.p99?string("0.00")}x</td>
            <td class="num muted">${percent(cell.rejected)}</td>
          </#list>
        </tr>
      </#list>
      </tbody>
    </table></div>
  </#list>
</section>

<section id="speed">
  <h2>The cost of a permit</h2>
  <#list timings>
    <p>One acquire and one completion under JMH, with no call between and none refused. ${jvm}.</p>
    <div class="scroll"><table>
      <thead><tr><th>Limiter</th><th class="num">Threads</th><th class="num">ns</th><th class="num">95% interval</th><th class="num">Time over Netflix's fastest</th></tr></thead>
      <tbody>
      <#items as row>
        <tr>
          <td>${row.limiter}<#if row.remark?has_content> <span class="tag warn">${row.remark}</span></#if></td>
          <td class="num">${row.threads}</td>
          <td class="num">${row.nanos.mean?string("0.0")}</td>
          <td class="num muted"><#if row.nanos.count gt 1>${row.nanos.low?string("0.0")} to ${row.nanos.high?string("0.0")}</#if></td>
          <td class="num">${row.ratio?string("0.00")}x</td>
        </tr>
      </#items>
      </tbody>
    </table></div>
  <#else>
    <p class="muted">Not measured. Add <code>--speed</code> to time ours and Netflix's under JMH.</p>
  </#list>
</section>

<section>
  <h2>How to read it</h2>
  <ul>
    <li>Every limiter meets the same calls. A call that times out counts at the time-out, and the dependency still does its work.</li>
    <li>Every limiter that learns starts at ${bounds[1]}, within ${bounds[0]} to ${bounds[2]}, on its makers' other defaults. Netflix's run both as they come and in its <code>WindowedLimit</code>.</li>
    <li>Two kinds are told what the others must learn. Fixed is 1.25 times the workers, and each AIMD takes a call of 1.5 times the first unloaded p99 for overload.</li>
    <li>Service times are log-normal with sigma ${setup.spread}. Netflix's Vegas without a window compares each call with the fastest it has seen, so a wide spread starves it; try <code>--spread 0</code>.</li>
    <li>This is one model of a dependency, and our default was tuned on it.</li>
  </ul>
  <pre>java -jar slidelog-bench.jar ${command}</pre>
</section>
