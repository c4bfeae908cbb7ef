<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>${title} · slidelog</title>
<style>${style?no_esc}</style>
</head>
<body>
<main>
<header><span class="brand">slidelog</span><h1>${title}</h1></header>
${body?no_esc}
</main>
<script type="application/json" id="page-data">${data?no_esc}</script>
<script>${echarts?no_esc}</script>
<script>${helpers?no_esc}</script>
<script>${script?no_esc}</script>
</body>
</html>
