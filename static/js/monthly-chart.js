// A case's months: the price of a meal beside the year group's, above the number of meals.

import { axis, draw, grey, primary } from "./charts.js";

const { months, meals, price, peerPrice, labels } = JSON.parse(document.getElementById("monthly-data").textContent);
const yuan = "¥%{y:.2f}";

draw(
  "monthly-chart",
  [
    { name: labels.price, x: months, y: price, mode: "lines+markers", line: { color: primary, width: 2.5 }, hovertemplate: yuan },
    { name: labels.peerPrice, x: months, y: peerPrice, mode: "lines", line: { color: grey, dash: "dot" }, hovertemplate: yuan },
    { name: labels.meals, x: months, y: meals, type: "bar", yaxis: "y2", marker: { color: "#b7d6d3" } },
  ],
  {
    margin: { t: 30, r: 0, b: 10, l: 10 },
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
    hovermode: "x unified",
    hoversubplots: "axis",
    bargap: 0.5,
    xaxis: { ...axis, type: "category", anchor: "y2", showgrid: false, nticks: innerWidth < 576 ? 4 : 7 },
    yaxis: { ...axis, domain: [0.38, 1], tickprefix: "¥", rangemode: "tozero" },
    yaxis2: { ...axis, domain: [0, 0.28], nticks: 3 },
  },
);
