<#macro table of id>
<div class="scroll"><table id="${id}">
<thead><tr><#list of.heads as head><th scope="col"<#if head?index gte of.labels> class="num"</#if>>${head}</th></#list></tr></thead>
<tbody>
<#list of.rows as row>
<tr><#list row as cell><td<#if cell?index gte of.labels> class="num"</#if>>${cell}</td></#list></tr>
</#list>
</tbody>
</table></div>
</#macro>
<style>
#rules td, #sparing td { white-space: nowrap; }
#rules th { min-width: 7em; }
#rules td:first-child, #sparing td { font-weight: 600; }
#rules tbody tr:not(:nth-child(3n)) td { border-bottom: 0; }
#rules tbody tr:not(:nth-child(3n+1)) td { color: var(--muted); padding-top: 0; }
#sparing td { font-size: clamp(14px, 3.5vw, 20px); }
.clients .scroll { max-height: 480px; overflow-y: auto; }
.clients thead th { position: sticky; top: 0; background: var(--card); }
.clients td:first-child { min-width: 11em; overflow-wrap: anywhere; unicode-bidi: isolate; }
</style>
<p class="muted">${log.from} to ${log.to}. All times are UTC. Read as: ${log.formats}.</p>
<#if log.firstSkipped?has_content>
<p class="note warn" id="skipped">Skipped ${log.skipped}. The first is <code>${log.firstSkipped}</code></p>
</#if>
<#list notes as note><p class="note warn">${note}</p></#list>

<section>
<h2>What each limit would have done</h2>
<div class="stats">
<div><b id="requests">${log.requests}</b>requests</div>
<div><b id="clients">${log.clients}</b>clients</div>
<#list limits as each><div><b>${each.refusedClients}</b>clients refused at ${each.limit}</div></#list>
</div>
<@table of=rules id="rules"/>
<p class="muted small"><b>Most in a window</b> is the most that one client got through in any one window, and
<b>clients over</b> are those that got more than the limit through. The exact rule never allows that. A token bucket
(with a burst equal to the limit) and a fixed window keep less per client, and may let nearly twice the limit through.</p>
</section>

<section>
<h2>The smallest limit that never refuses</h2>
<@table of=sparing id="sparing"/>
<p class="muted small">By the exact rule. The curve is the share of clients that any other limit would refuse.</p>
<div class="chart" id="curve" role="img" aria-label="Clients refused at each limit"></div>
</section>

<section>
<h2>When</h2>
<p class="muted small">Requests, and refusals by the exact rule, in periods of ${period}.</p>
<div class="chart" id="timeline" role="img" aria-label="Requests and refusals over time"></div>
</section>

<section class="clients">
<h2>Who</h2>
<#if limits?size gt 1>
<div class="controls"><label>Limit <select id="limit">
<#list limits as each><option value="${each?index}">${each.limit}</option></#list>
</select></label></div>
</#if>
<#list limits as each>
<div data-limit="${each?index}"<#if !each?is_first> hidden</#if>>
<#if each.anyRefused>
<p>At ${each.limit} the exact rule refuses ${each.refused} of the requests and ${each.refusedClients} of the clients.
<#if !each.allListed>These are the ${each.clients.rows?size} refused most; <code>--top</code> lists more.</#if>
A client's peak is the most it sent in one window, and so the smallest limit that spares it.</p>
<@table of=each.clients id="clients-${each?index}"/>
<#else>
<p>Nobody is refused at ${each.limit}.</p>
</#if>
</div>
</#list>
<p class="muted small">A replay cannot know what a refused client would have done next: retried, slowed down or left.</p>
</section>
