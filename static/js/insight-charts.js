// Bar charts. Each is followed by its data: labels, series of values, a number format and perhaps a reference line.

import { axis, draw, primary } from "./charts.js";

const colours = [primary, "#d9a441", "#8a94a0"];
const hatching = ["", "/", "."];

for (const chart of document.querySelectorAll(".insight-chart")) {
  const { labels, series, format, reference } = JSON.parse(chart.nextElementSibling.textContent);
  const line = { type: "line", xref: "paper", x0: 0, x1: 1, y0: reference, y1: reference, layer: "below" };
  draw(
    chart,
    series.map(({ name, values }, at) => ({
      name,
      type: "bar",
      x: labels,
      y: values,
      marker: { color: colours[at], pattern: { shape: hatching[at], fillmode: "overlay", solidity: 0.15 } },
      texttemplate: `%{y:${format}}`,
      // Above a bar, the reference line could strike the figure through.
      textposition: reference === undefined ? "outside" : "auto",
      textangle: 0,
      cliponaxis: false,
      hoverinfo: "skip",
    })),
    {
      margin: { t: 25, r: 0, b: 10, l: 10 },
      showlegend: series.length > 1,
      legend: { orientation: "h", x: 0, y: 1.08, yanchor: "bottom" },
      bargap: 0.35,
      xaxis: { ...axis, type: "category", showgrid: false },
      yaxis: { ...axis, tickformat: format, nticks: 5, zeroline: true, zerolinecolor: "#8a94a0" },
      shapes: reference === undefined ? [] : [{ ...line, line: { color: "#5b6573", dash: "dot", width: 1.5 } }],
    },
  );
}
