// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The page of --subarch-report=FILE.html. @DATA@ stands for the JSON report.
R"HTML(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Subarch report</title>
<style>
:root { color-scheme: light dark; --ours: #1f77d0; --line: #8884; }
body { font: 14px system-ui, sans-serif; margin: 0; height: 100vh; display: flex; flex-direction: column; }
header { display: flex; flex-wrap: wrap; gap: 8px 24px; padding: 12px 16px; border-bottom: 1px solid var(--line); }
header div { flex: 1 1 320px; min-width: 0; }
h1 { font-size: 18px; margin: 0 0 6px; }
#name { font-family: monospace; overflow-wrap: anywhere; max-height: 5em; overflow: auto; }
main { overflow: auto; }
table { border-collapse: collapse; width: 100%; }
th { position: sticky; top: 0; background: Canvas; }
th button { font: inherit; border: 0; background: none; cursor: pointer; padding: 0; }
th[aria-sort=ascending]::after { content: " \25B2"; }
th[aria-sort=descending]::after { content: " \25BC"; }
th, td { padding: 4px 10px; border-bottom: 1px solid var(--line); white-space: nowrap; text-align: right; }
:is(th, td):nth-child(-n+4) { text-align: left; }
td:first-child { font-family: monospace; width: 40%; min-width: 180px; max-width: 0; overflow: hidden; text-overflow: ellipsis; }
tbody tr { cursor: pointer; }
tr.chosen { background: #1f77d022; }
.better { color: #1a8f3c; } .worse { color: #d0342c; }
svg text { fill: CanvasText; font-size: 11px; }
</style>
<header>
<div><h1>Subarch report</h1>
<p><input id="filter" type="search" placeholder="Filter kernels" aria-label="Filter kernels">
<span id="count"></span>. A changed figure reads stock &rarr; Subarch.
<p id="name"><p id="detail"></div>
<svg id="chart" width="460" height="200" role="img" aria-label="Occupancy against block size"></svg>
</header>
<main><table><thead><tr></tr></thead><tbody></tbody></table></main>
<script type="application/json" id="data">@DATA@</script>
<script>
const $ = selector => document.querySelector(selector);
const kernels = JSON.parse($("#data").textContent).kernels;
const figures = {Registers: "registers", "Spilled bytes": "spill_bytes", "Shared bytes": "shared_bytes",
                 "Code bytes": "code_bytes", "Occupancy %": "occupancy_percent"};
const words = {Kernel: "name", Target: "target", Bound: "bound", From: "origin"};
const warning = k => k.subarch.registers_forbid_launch ? "Its registers forbid its own launch. " : "";

function choose(k) {
  kernels.forEach(other => other.row.classList.toggle("chosen", other === k));
  $("#name").textContent = k.name;
  $("#detail").textContent = `${warning(k)}${k.file} on ${k.target}: ${k.bound}. ${k.detail}`;
  const x = threads => 40 + threads * 400 / 1024, y = percent => 165 - percent * 1.4;
  const curve = (side, style) => !side ? "" : `<polyline fill="none" ${style} points="${
      side.occupancy_by_warps.map((p, i) => [x((i + 1) * k.warp_size), y(p)]).join(" ")}"/>`;
  $("#chart").innerHTML =
      [0, 25, 50, 75, 100].map(p => `<path d="M40 ${y(p)}H440" stroke="#8884"/>
          <text x="34" y="${y(p) + 4}" text-anchor="end">${p}%</text>`).join("") +
      [0, 256, 512, 768, 1024].map(t => `<text x="${x(t)}" y="180" text-anchor="middle">${t}</text>`).join("") +
      curve(k.stock, 'stroke="gray" stroke-dasharray="4 3"') + curve(k.subarch, 'stroke="var(--ours)" stroke-width="2"') +
      `<circle cx="${x(k.threads)}" cy="${y(k.subarch.occupancy_percent)}" r="4" fill="var(--ours)"/>
       <text x="40" y="14">Occupancy: stock (dashed), and Subarch up to its bound</text>
       <text x="240" y="196" text-anchor="middle">threads a block</text>`;
}

for (const k of kernels) {
  k.row = document.createElement("tr");
  k.row.tabIndex = 0;
  k.row.onfocus = () => choose(k);
  for (const key of Object.values(words)) k.row.insertCell().textContent = k[key];
  k.row.cells[0].title = k.name;
  if (warning(k)) Object.assign(k.row.cells[2], {textContent: "cannot launch", className: "worse"});
  for (const key of Object.values(figures)) {
    const cell = k.row.insertCell(), now = k.subarch[key], was = k.stock ? k.stock[key] : now;
    cell.textContent = was === now ? now : `${was} \u2192 ${now}`;
    if (was !== now) cell.className = (now < was) !== (key === "occupancy_percent") ? "better" : "worse";
  }
}

function show() {
  const text = $("#filter").value.toLowerCase();
  const shown = kernels.filter(k => `${k.name} ${k.target}`.toLowerCase().includes(text));
  $("tbody").replaceChildren(...shown.map(k => k.row));
  $("#count").textContent = `${shown.length} of ${kernels.length} kernels`;
}

for (const [label, key] of Object.entries({...words, ...figures})) {
  const head = $("thead tr").appendChild(document.createElement("th"));
  head.appendChild(document.createElement("button")).textContent = label;
  head.onclick = () => {
    const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    document.querySelectorAll("th").forEach(other => other.removeAttribute("aria-sort"));
    head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    kernels.sort((a, b) => sign * (label in words ? a[key].localeCompare(b[key], "en", {numeric: true})
                                                  : a.subarch[key] - b.subarch[key]));
    show();
  };
}
$("#filter").oninput = show;
show();
if (kernels.length) choose(kernels[0]);
</script>
</html>
)HTML"
