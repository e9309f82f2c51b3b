// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The report as a page. @DATA@ stands for the JSON report.
R"HTML(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Subarch report</title>
<style>
:root { color-scheme: light dark; --ours: #1f77d0; --own: #c9710a; --line: #8884; }
body { font: 14px system-ui, sans-serif; margin: 0 auto; padding: 16px; max-width: 1300px; }
h1 { font-size: 20px; margin: 0; }
h2 { font-size: 16px; margin: 24px 0 6px; }
#root, .note { opacity: .7; margin: 4px 0; }
#totals { display: flex; flex-wrap: wrap; gap: 8px; margin-top: 12px; }
#totals div { flex: 1 1 110px; border: 1px solid var(--line); border-radius: 6px; padding: 8px 12px; }
#totals b { display: block; font-size: 22px; }
#chosen { display: flex; flex-wrap: wrap; gap: 8px 24px; }
#chosen div { flex: 1 1 320px; min-width: 0; overflow-wrap: anywhere; }
#name { font-family: monospace; max-height: 5em; overflow: auto; }
#chart { max-width: 100%; }
.scroll { overflow: auto; max-height: 70vh; }
table { border-collapse: collapse; width: 100%; }
th, td { padding: 4px 10px; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
#risks td:not(:nth-child(4)), #advice td:nth-child(-n+2), #misses td:last-child, #kernels td:first-child { font-family: monospace; }
#risks td:nth-child(2), #advice td:nth-child(2), #misses td:last-child, #kernels td:first-child {
  width: 22%; min-width: 140px; max-width: 0; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
#risks td:is(:first-child, :last-child), #advice td:first-child { overflow-wrap: anywhere; min-width: 160px; }
#misses td:first-child, #kernels :is(th, td):nth-child(n+5) { text-align: right; }
#kernels :is(th, td) { white-space: nowrap; }
#kernels th { position: sticky; top: 0; background: Canvas; }
#kernels tbody tr { cursor: pointer; }
th button { font: inherit; border: 0; background: none; cursor: pointer; padding: 0; }
th[aria-sort=ascending]::after { content: " \25B2"; }
th[aria-sort=descending]::after { content: " \25BC"; }
tr.chosen { background: #1f77d022; }
.better { color: #1a8f3c; } .worse { color: #d0342c; } .own { color: var(--own); }
svg text { fill: CanvasText; font-size: 11px; }
</style>
<h1>Subarch report</h1>
<p id="root"></p>
<div id="totals"></div>
<h2>Most worth doing</h2>
<div class="scroll"><table id="advice"><thead><tr><th>Place<th>Kernel<th>Do<th>Gain</thead><tbody></tbody></table></div>
<h2>Launches that fail for some sizes</h2>
<div class="scroll"><table id="risks"><thead><tr><th>Place<th>Kernel<th>Fails<th>Because<th>The size is set at</thead><tbody></tbody></table></div>
<h2>Why kernels get no bound</h2>
<div class="scroll"><table id="misses"><thead><tr><th>Kernels<th>Reason<th>Such as</thead><tbody></tbody></table></div>
<h2>Kernels</h2>
<div id="chosen"><div>
<p><input id="filter" type="search" placeholder="Kernel, file or target" aria-label="Filter kernels">
<span id="count"></span>
<p class="note">A changed figure reads stock clang &rarr; Subarch. <span id="legend" class="own"></span>
<p id="name"><p id="detail"></div>
<svg id="chart" width="460" viewBox="0 0 460 200" role="img" aria-label="Occupancy against block size"></svg>
</div>
<div class="scroll"><table id="kernels"><thead><tr></tr></thead><tbody></tbody></table>
<p><button id="more">Show more</button></div>
<script type="application/json" id="data">@DATA@</script>
<script>
const $ = selector => document.querySelector(selector);
const {root, totals, advice, findings, misses, kernels} = JSON.parse($("#data").textContent);
const short = path => root.length > 1 && path.startsWith(root + "/") ? path.slice(root.length + 1) : path;
const add = (parent, tag, properties) => Object.assign(parent.appendChild(document.createElement(tag)), properties);
const addRow = (body, cells) => {
  const row = add(body, "tr");
  for (const text of cells) add(row, "td", {textContent: text, title: text});
  return row;
};

$("#root").textContent = root;
for (const [key, label] of Object.entries({
    sources: "sources", unread: "sources not read", kernels: "kernels", bounded: "bounded by their launches",
    specialized: "with a copy", spilling: "that spill", failing: "failing launches", risks: "risks from inputs"})) {
  const box = add($("#totals"), "div");
  add(box, "b", {textContent: totals[key], className: totals[key] && /unread|failing/.test(key) ? "worse" : ""});
  box.append(label);
}
for (const a of advice) addRow($("#advice tbody"), [`${short(a.file)}:${a.line}`, a.kernel, a.action, a.gain]);
const risks = findings.filter(f => f.when);
for (const f of risks)
  addRow($("#risks tbody"), [`${short(f.file)}:${f.line}`, f.kernel, f.when, f.cause, `${short(f.set_at.file)}:${f.set_at.line}`]);
if (!risks.length) $("#risks").replaceWith("None was found.");
for (const m of misses) addRow($("#misses tbody"), [m.kernels, m.reason, m.example]);
if (!advice.length) $("#advice").replaceWith("Nothing was found.");
if (!misses.length) $("#misses").replaceWith("No kernel misses one.");

const figures = {Registers: "registers", "Spilled bytes": "spill_bytes", "Shared bytes": "shared_bytes",
                 "Code bytes": "code_bytes", "Occupancy %": "occupancy_percent"};
const words = {Kernel: "name", File: "file", Target: "target", Bound: "bound"};
const built = k => k.own ?? k.subarch ?? k.stock;
const compilers = [...new Set(kernels.map(k => k.compiler).filter(Boolean))].join(" or ");
if (compilers) $("#legend").textContent = `The figure in brackets is from ${compilers}.`;
for (const k of kernels) k.text = `${k.name} ${short(k.path)} ${k.target}`.toLowerCase();

function choose(k, row) {
  $("tr.chosen")?.classList.remove("chosen");
  row.classList.add("chosen");
  $("#name").textContent = k.name;
  $("#detail").textContent = (built(k).registers_forbid_launch ? "Its registers forbid its own launch. " : "") +
      `${short(k.path)} on ${k.target}: ${k.bound}, from ${k.origin}. ${k.detail}`;
  const x = threads => 40 + threads * 400 / 1024, y = percent => 165 - percent * 1.4;
  const curve = (side, style) => !side ? "" : `<polyline fill="none" ${style} points="${
      side.occupancy_by_warps.map((p, i) => [x((i + 1) * k.warp_size), y(p)]).join(" ")}"/>`;
  $("#chart").innerHTML =
      [0, 25, 50, 75, 100].map(p => `<path d="M40 ${y(p)}H440" stroke="#8884"/>
          <text x="34" y="${y(p) + 4}" text-anchor="end">${p}%</text>`).join("") +
      [0, 256, 512, 768, 1024].map(t => `<text x="${x(t)}" y="180" text-anchor="middle">${t}</text>`).join("") +
      curve(k.own, 'stroke="var(--own)"') + curve(k.stock, 'stroke="gray" stroke-dasharray="4 3"') +
      curve(k.subarch, 'stroke="var(--ours)" stroke-width="2"') +
      `<circle cx="${x(k.threads)}" cy="${y((k.subarch ?? built(k)).occupancy_percent)}" r="4" fill="var(--ours)"/>
       <text x="40" y="14">Occupancy: stock (dashed), and Subarch (blue) up to its bound</text>
       <text x="240" y="196" text-anchor="middle">threads a block</text>`;
}

function addKernel(k) {
  const row = addRow($("#kernels tbody"), Object.values(words).map(key => k[key]));
  row.tabIndex = 0;
  row.onfocus = () => choose(k, row);
  if (built(k).registers_forbid_launch) Object.assign(row.cells[3], {textContent: "cannot launch", className: "worse"});
  for (const key of Object.values(figures)) {
    const now = (k.subarch ?? k.stock)?.[key] ?? "-", was = k.stock?.[key] ?? now;
    const cell = add(row, "td", {textContent: was === now ? now : `${was} \u2192 ${now}`});
    if (was !== now) cell.className = (now < was) !== (key === "occupancy_percent") ? "better" : "worse";
    if (k.own) add(cell, "span", {textContent: ` [${k.own[key]}]`, className: "own"});
  }
}

// A browser takes seconds to lay out thousands of rows, so they come in batches.
let matching = [];
function showMore() {
  const rows = $("#kernels tbody").rows;
  matching.slice(rows.length, rows.length + 200).forEach(addKernel);
  $("#more").hidden = rows.length === matching.length;
}
function show() {
  const text = $("#filter").value.toLowerCase();
  matching = kernels.filter(k => k.text.includes(text));
  $("#count").textContent = `${matching.length} of ${kernels.length} rows`;
  $("#kernels tbody").replaceChildren();
  showMore();
  if (matching.length) choose(matching[0], $("#kernels tbody tr"));
}

const {compare} = new Intl.Collator("en", {numeric: true});
for (const [label, key] of Object.entries({...words, ...figures})) {
  const head = add($("#kernels thead tr"), "th");
  add(head, "button", {textContent: label});
  head.onclick = () => {
    const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    $("th[aria-sort]")?.removeAttribute("aria-sort");
    head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const figure = k => (k.subarch ?? built(k))[key];
    kernels.sort((a, b) => sign * (label in words ? compare(a[key], b[key]) : figure(a) - figure(b)));
    show();
  };
}
$("#filter").oninput = show;
$("#more").onclick = showMore;
show();
</script>
</html>
)HTML"
