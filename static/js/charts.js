// The look that every chart shares.

const style = getComputedStyle(document.body);

export const primary = style.getPropertyValue("--tblr-primary");
export const grey = "#78828f";
export const axis = { fixedrange: true, gridcolor: "#eceff1", zeroline: false, automargin: true };

export function draw(element, traces, layout) {
  const font = { family: style.fontFamily, size: 12, color: "#3d4753" };
  Plotly.newPlot(element, traces, { font, ...layout }, { displayModeBar: false, responsive: true });
}
