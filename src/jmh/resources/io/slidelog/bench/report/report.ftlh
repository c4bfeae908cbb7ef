<#import "table.ftlh" as tables>
<style><#include "report.css" parse=false></style>
<p class="muted">${line}</p>
<#list warnings as warning><p class="note bad run-warning">${warning}</p></#list>

<section id="recommendation">
<#if positions?has_content>
  <form class="controls" id="switches" autocomplete="off">
  <#list switches as switch>
    <label>${switch.label}<select id="${switch.id}">
    <#list switch.options as option><option value="${option.value}"<#if option.value == switch.initial> selected</#if>>${option.label}</option></#list>
    </select></label>
  </#list>
  </form>
  <div aria-live="polite">
  <#list positions as position>
    <#assign answer = position.answer>
    <#if position.when == initial><#assign initialAdvice = position.advice></#if>
<div class="answer ${answer.verdict?lower_case}" data-when="${position.when}" data-advice="${position.advice}" data-pick="${answer.pick}"<#if position.when != initial> hidden</#if>>
<div class="columns"><div><h2>${answer.headline}</h2><p class="why">${answer.why}</p></div>
<#list answer.bars><div class="bars"><#items as bar><span>${bar.id}</span><i<#if bar.leads> class="leads"</#if> style="width:${bar.percent?c}%"></i><span class="num">${bar.value}</span></#items></div></#list></div>
<#list answer.stats><div class="stats"><#items as stat><div><b>${stat.value}</b>${stat.label}</div></#items></div></#list>
<#list answer.warnings as warning><p class="note warn">${warning}</p></#list>
</div>
  </#list>
  </div>
  <#list advice as key, entry>
  <div class="advice columns" data-when="${key}"<#if key != initialAdvice> hidden</#if>>
    <div><h3>Where ${entry.pick} loses</h3><ul class="losses"><#list entry.losses as loss><li>${loss}</li></#list></ul></div>
    <#if entry.code?has_content><div><h3>The code to paste <button class="copy" type="button">Copy</button></h3><pre>${entry.code}</pre></div></#if>
  </div>
  </#list>
  <div class="columns fine-print">
    <div>
    <#list positions as position><#list position.answer.ruledOut>
<details class="ruled-out" data-when="${position.when}"<#if position.when != initial> hidden</#if><#if position.answer.verdict == 'NONE'> open</#if>><summary>What was ruled out</summary><ul><#items as reason><li>${reason}</li></#items></ul></details>
    </#list></#list>
    </div>
    <details><summary>How this was decided</summary>
      <ol>
        <li>Drop what promises less than is needed, what the audit caught breaking its promise, what would win by refusing requests that had room, and what is known to be racy, caught or not.</li>
        <li>Drop what is past the run's bounds on memory per idle key and on p99, if it has any.</li>
        <li>Rank the rest by what matters most.</li>
        <li>Call a tie where the 95% intervals across forks overlap. Memory and p99 are measured once, and tie when they are close.</li>
      </ol>
    </details>
  </div>
<#else>
  <div class="answer none"><h2>Nothing was timed</h2></div>
</#if>
</section>

<nav>
  <#if rankings?has_content><a href="#ranking">Ranking</a></#if>
  <#list sections as section>
    <#if section.id == 'contenders' && flames?has_content><a href="#flames">Flame graphs</a></#if>
    <a href="#${section.id}">${section.title}</a>
  </#list>
</nav>

<#list rankings>
<section id="ranking">
  <h2>Ranking</h2>
  <p class="muted">Wall time over requests, whatever the promise: less is better, and with threads it is not a call's latency. A green bar is an exact limiter, an amber one promises less and a red one nothing. Grey rows are there to compare with, and are never candidates.</p>
  <#items as ranking>
  <div class="ranking" data-when="${ranking?index?c}" data-workload="${ranking.workload}" data-threads="${ranking.threads}" data-dispatch="${ranking.dispatch}" data-group="${ranking.group}"<#if !ranking?is_first> hidden</#if>>
    <h3>${ranking.table.caption}</h3>
    <p class="muted small">${ranking.about}</p>
    <@tables.draw ranking.table/>
  </div>
  </#items>
</section>
</#list>

<#list sections as section>
<#if section.id == 'contenders' && flames?has_content><@flameGraphs/></#if>
<section id="${section.id}">
  <h2>${section.title}</h2>
  <p class="muted">${section.intro}</p>
  <#list section.blocks as block>
  <div<#if block.when?has_content> data-when="${block.when}"<#if !block?is_first> hidden</#if></#if>>
    <#if block.table.caption?has_content><h3>${block.table.caption}</h3></#if>
    <#if block.chart??>
    <div class="chart" id="${section.id}-${block?index?c}" role="img" aria-label="A chart of the table below"></div>
    <details><summary>The figures</summary><@tables.draw block.table/></details>
    <#else>
    <@tables.draw block.table/>
    </#if>
  </div>
  </#list>
</section>
</#list>

<#macro flameGraphs>
<section id="flames">
  <h2>Flame graphs</h2>
  <p class="muted">Where the time, the allocation and the waiting go. Profiles come from runs of their own, so they do not slow the timings.</p>
  <form class="controls" id="flame-switches" autocomplete="off">
    <label>Contender<select id="flame-contender"></select></label>
    <label>Profile<select id="flame-kind"></select></label>
    <label>Workload<select id="flame-workload"></select></label>
  </form>
  <div id="flame-frame" hidden></div>
  <#list flames as flame>
  <div class="flame" data-contender="${flame.contender}" data-kind="${flame.kind}" data-workload="${flame.workload}" data-depth="${flame.depth?c}" data-graph="${flame.graph}"<#if !flame?is_first> hidden</#if>>
    <#if flame.doubt?has_content><p class="note warn">${flame.doubt}</p></#if>
    <#if flame.graph?has_content><p class="muted small">${flame.note}</p><@tables.draw flame.hottest/></#if>
  </div>
  </#list>
</section>
</#macro>
