// What the scripts of vendor/ define.

declare const uPlot: typeof import("uplot");
declare const dagre: typeof import("@dagrejs/dagre");
