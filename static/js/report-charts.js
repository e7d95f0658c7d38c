// The model report's charts. Each `[data-chart]` is followed by its data, in which a point is a group.

import { axis, draw, grey, primary } from "./charts.js";

const titled = (text, more) => ({ ...axis, title: { text, standoff: 8 }, ...more });
// Plotly reads tags in text, and the office writes the questions.
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

const MOVES = {
  unlisted: { symbol: "circle-open", color: grey },
  listed: { symbol: "square-open", color: primary },
  to_hardship: { symbol: "triangle-up", color: "#c27a00" },
  from_hardship: { symbol: "triangle-down", color: "#59348f" },
};

function shorten(text, width) {
  let used = 0;
  const kept = [...text].filter((letter) => (used += letter > "\u2e7f" ? 2 : 1) <= width).join("");
  return kept === text ? text : `${kept}…`;
}

const CHARTS = {
  calibration(bins, { dataset }) {
    const top = Math.min(1, Math.max(...bins.flatMap((bin) => [bin.need, bin.high])) + 0.05);
    const shares = { range: [-0.02, top + 0.02], tickformat: ".0%" };
    const traces = [
      { x: [0, top], y: [0, top], mode: "lines", line: { color: grey, dash: "dot" }, hoverinfo: "skip" },
      {
        x: bins.map((bin) => bin.need),
        y: bins.map((bin) => bin.share),
        error_y: { array: bins.map((bin) => bin.high - bin.share), arrayminus: bins.map((bin) => bin.share - bin.low), thickness: 1 },
        mode: "markers",
        marker: { color: primary, size: 9 },
        hovertemplate: `${dataset.x} %{x:.0%}<br>${dataset.y} %{y:.0%}<extra></extra>`,
      },
    ];
    return [traces, { xaxis: titled(dataset.x, shares), yaxis: titled(dataset.y, shares) }];
  },

  ranking(rows, { dataset, clientWidth }) {
    const arrow = ({ spearman }) => (spearman ? (spearman > 0 ? " ↑" : " ↓") : "");
    const places = rows.map((_, place) => place);
    const bars = {
      type: "bar",
      orientation: "h",
      x: rows.map((row) => row.rsr),
      y: places,
      hovertext: rows.map((row) => plain(row.name)),
      hovertemplate: "%{hovertext}: %{x:.2f}<extra></extra>",
      marker: { color: primary },
    };
    const ticktext = rows.map((row) => `${plain(shorten(row.name, clientWidth / 13))}${arrow(row)} `);
    const yaxis = { ...axis, tickvals: places, ticktext, autorange: "reversed", showgrid: false };
    return [[bars], { bargap: 0.35, xaxis: titled(dataset.x, { range: [0, 1] }), yaxis }];
  },

  relabelling(moves, { dataset }) {
    const most = Math.max(...moves.flatMap(({ points }) => points.map((point) => point.students)));
    const traces = moves.map(({ move, name, points }) => ({
      name,
      x: points.map((point) => point.x),
      y: points.map((point) => point.y),
      mode: "markers",
      marker: { ...MOVES[move], size: points.map((point) => point.students), sizemode: "area", sizeref: most / 300, sizemin: 3, line: { width: move.endsWith("hardship") ? 0 : 1.5 } },
      hovertemplate: `${name}<br>${dataset.students} %{marker.size}<extra></extra>`,
    }));
    const legend = { orientation: "h", x: 0, y: 1, yanchor: "bottom", itemsizing: "constant" };
    return [traces, { showlegend: true, legend, xaxis: titled(dataset.x, { tickprefix: "¥" }), yaxis: titled(dataset.y) }];
  },
};

for (const element of document.querySelectorAll("[data-chart]")) {
  const [traces, layout] = CHARTS[element.dataset.chart](JSON.parse(element.nextElementSibling.textContent), element);
  draw(element, traces, { margin: { t: 10, r: 10, b: 10, l: 10 }, showlegend: false, ...layout });
}
