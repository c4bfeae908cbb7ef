<#-- Prints each variant of a part. The script shows those whose key the controls lead to. -->
<#macro variants parts><#list parts as key, part><div data-part="${key}"<#if !shown?seq_contains(key)> hidden</#if>><#nested part></div>
</#list></#macro>
<#macro select id label options initial>
<label>${label}<select id="${id}"><#list options as option><option value="${option.value}"<#if option.value == initial> selected</#if>>${option.label}</option></#list></select></label>
</#macro>
<style><#include "report.css" parse=false></style>
<p class="muted" id="line">${line}</p>
<#list warnings as warning><p class="note bad run-warning">${warning}</p></#list>

<section id="recommendation">
<#if controls??>
<div class="columns">
  <div aria-live="polite">
    <@variants parts.answers; answer>
<div class="answer ${answer.verdict?lower_case}" data-pick="${answer.pick}"><h2>${answer.headline}</h2><p class="why">${answer.why}</p></div>
    </@variants>
    <@variants parts.margins; margins>
<div class="margins"><#if margins.disagreement?has_content><p class="note warn">${margins.disagreement}</p></#if>
<@page.table margins.table/><p class="muted small">${margins.help}</p></div>
    </@variants>
    <@variants parts.warnings; lines><#list lines as warning><p class="note warn small">${warning}</p></#list></@variants>
  </div>
  <div>
    <form class="controls" id="switches" autocomplete="off">
      <@select "workload" "Workload" controls.workloads controls.workloads[0].value/>
      <@select "need" "Promise needed" controls.needs controls.need/>
      <@select "priority" "What matters most" controls.priorities controls.priorities[0].value/>
      <label>Clients<input id="clients" type="number" min="1" required value="${controls.clients?c}"></label>
      <label>Memory budget in MB<input id="budget" type="number" min="0" step="any" placeholder="none" value="${controls.budget}"></label>
    </form>
    <p class="note warn small" id="bad-number" role="alert" hidden>The budget is ignored: give a whole number of clients, and megabytes of 0 or more.</p>
    <@variants parts.standings; standing>
<div class="standing"><#if standing.table.rows?has_content><@page.table standing.table/></#if>
<#list standing.ruledOut><details class="ruled-out"<#if !standing.table.rows?has_content> open</#if>><summary>What was ruled out</summary><ul><#items as reason><li>${reason}</li></#items></ul></details></#list></div>
    </@variants>
    <details><summary>How this was decided</summary>
      <ol>
        <li>Drop what promises less than is needed, what the audit caught breaking its promise, what would win by refusing requests that had room, and what is known to be racy.</li>
        <li>Drop what is past your bounds on memory and latency. ${controls.memoryBasis}</li>
        <li>Rank the rest by what matters most.</li>
        <li>Go down the ranking, and call it a tie until a limiter is clearly beaten by one above it. On time, that means that the whole 95% interval of their ratio is on one side of 1. Memory and latency are measured once, and tie when they are close.</li>
      </ol>
    </details>
  </div>
</div>
<#else>
<div class="answer none"><h2>Nothing was timed</h2></div>
</#if>
</section>

<nav aria-label="Parts of the report">
  <#if controls??><span data-needs-pick><a href="#losses">Where it loses</a> <a href="#code">Code</a></span> <a href="#ranking">Ranking</a></#if>
  <#if flames?has_content><a href="#flames">Flame graphs</a></#if>
  <#list sections as section><a href="#${section.id}">${section.title}</a> </#list>
</nav>

<#if controls??>
<section id="losses" data-needs-pick>
  <@variants parts.losses; losses>
<h2>Where ${losses.pick} loses</h2>
<ul><#list losses.sentences as sentence><li>${sentence}</li></#list></ul>
<#if losses.table.rows?has_content><details><summary>Every figure in which it is beaten</summary><@page.table losses.table/></details></#if>
  </@variants>
</section>

<section id="code" data-needs-pick>
  <h2>The code to paste</h2>
  <@variants parts.pastes; paste>
<p class="muted">${paste.intro}</p>
<div class="snippets"><#list paste.snippets as snippet>
<div class="${snippet.language}"><h3>${snippet.title} <button class="copy" type="button" aria-live="polite">Copy</button></h3><pre>${snippet.text}</pre></div>
</#list></div>
  </@variants>
</section>

<section id="ranking">
  <h2>Ranking</h2>
  <p class="muted">${rankingHelp}</p>
  <@variants parts.rankings; ranking><@page.table ranking.table/><p class="muted small">${ranking.about}</p></@variants>
</section>
</#if>

<#if flames?has_content>
<section id="flames">
  <h2>Flame graphs</h2>
  <p class="muted">Where the time, the allocation and the waiting go. Profiles come from runs of their own, so they do not slow the timings. A lock that nobody waits for is compiled into its caller, and shows as other code.</p>
  <form class="controls" id="flame-switches" autocomplete="off">
    <label>Contender<select id="flame-contender"></select></label>
    <label>Profile<select id="flame-kind"></select></label>
    <label>Workload<select id="flame-workload"></select></label>
  </form>
  <div id="flame-frame"></div>
  <p class="note" id="no-flame" hidden></p>
  <#list flames as flame>
  <div class="flame" data-contender="${flame.contender}" data-kind="${flame.kind}" data-workload="${flame.workload}"<#if flame.graph??> data-depth="${flame.graph.depth?c}" data-graph="${flame.graph.packed}"</#if><#if !flame?is_first> hidden</#if>>
    <#if flame.doubt?has_content><p class="note warn">${flame.doubt}</p></#if>
    <#if flame.graph??>
    <p class="finding">${flame.graph.finding}</p>
    <p class="muted small">${flame.graph.sampled} If you have the run's folder, <a href="${flame.graph.path}">open this graph on a page of its own</a>.</p>
    <@page.table flame.graph.hottest/>
    </#if>
  </div>
  </#list>
</section>
</#if>

<#list sections as section>
<section id="${section.id}">
  <h2>${section.title}</h2>
  <p class="muted">${section.intro}</p>
  <#list section.blocks as block>
  <#if block.chart??>
  <h3>${block.table.caption}</h3>
  <div class="chart" id="${section.id}-${block?index?c}" aria-label="${block.table.caption}"></div>
  <details class="figures"><summary>The figures</summary><@page.table block.table/></details>
  <#else>
  <@page.table block.table/>
  </#if>
  </#list>
</section>
</#list>
