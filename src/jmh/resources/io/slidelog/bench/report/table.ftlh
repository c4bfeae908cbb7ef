<#-- A Table. Its markup has no spare white space, since a page holds thousands of entries. -->
<#macro draw table>
<div class="scroll"><table>
<thead><tr><#list table.columns as column><th class="${column.kind?lower_case}<#if column.kind == 'NUMBER'> num</#if>">${column.title}</th></#list></tr></thead>
<tbody>
<#list table.rows as row>
<tr<#if row.reference> class="reference"</#if>><#list row.entries as entry><@cell entry table.columns[entry?index].kind/></#list></tr>
</#list>
</tbody></table></div>
</#macro>

<#macro cell entry kind>
<#local classes = [(kind == 'NUMBER')?then('num', kind?lower_case), entry.tone?lower_case]?filter(name -> name != 'plain')>
<td class="${classes?join(' ')}">${entry.text}<#if entry.note?has_content><small>${entry.note}</small></#if><#if entry.plot??><@plot entry.plot/></#if></td><#t>
</#macro>

<#-- Each fork's samples are a line of dots of their own, so that forks which disagree can be seen to. -->
<#macro plot figures>
<svg viewBox="0 0 1000 26" preserveAspectRatio="none" aria-hidden="true"><#t>
<rect y="2" width="${figures.mean?c}" height="18"/><#t>
<#if figures.low != figures.high><path class="interval" d="M${figures.low?c} 21v5m0-2.5H${figures.high?c}m0-2.5v5"/></#if><#t>
<path class="samples" d="<#list figures.forks as fork><#local y = (2 + 18 * (fork?index + 0.5) / figures.forks?size)?round><#list fork as x>M${x?c} ${y?c}h0</#list></#list>"/><#t>
</svg><#t>
</#macro>
