// All that touches pdf.js, which is fetched only when a PDF is opened.

import { GlobalWorkerOptions, type PDFDocumentProxy, TextLayer, getDocument, version } from "pdfjs-dist";
import worker from "pdfjs-dist/build/pdf.worker.min.mjs?url";
import { reachOfMarks, revealMark } from "../../quotes/reveal";
import { locate } from "./locate";

GlobalWorkerOptions.workerSrc = worker;

/** In device pixels. A page is drawn once at this width, and CSS scales it to the panel. */
const CANVAS_WIDTH = 1600;
/** Left free beside a highlight that is as wide as its panel. */
const SLACK_PX = 8;

interface DrawnPage {
  sheet: HTMLElement;
  /** In the PDF's own units. */
  width: number;
}

export const openPdf = (url: string) =>
  getDocument({
    url,
    isEvalSupported: false,
    disableRange: true,
    cMapUrl: `/assets/pdf-${version}/cmaps/`,
    standardFontDataUrl: `/assets/pdf-${version}/standard_fonts/`,
  });

/** A page as a picture under its invisible text, in which `quote` is marked if it can be found. */
export async function drawPage(
  pdf: PDFDocumentProxy,
  number: number,
  quote: string,
  before: string,
): Promise<DrawnPage> {
  const page = await pdf.getPage(number);
  const natural = page.getViewport({ scale: 1 });
  const viewport = page.getViewport({ scale: CANVAS_WIDTH / Math.max(natural.width, natural.height / 2) });
  const canvas = Object.assign(document.createElement("canvas"), { width: viewport.width, height: viewport.height });
  const canvasContext = canvas.getContext("2d");
  if (!canvasContext) throw new Error("this browser cannot draw a page");
  const container = Object.assign(document.createElement("div"), { className: "pdf-text" });
  const layer = new TextLayer({ textContentSource: page.streamTextContent(), container, viewport: natural });
  await Promise.all([page.render({ canvasContext, viewport }).promise, layer.render()]);

  for (const [run, { start, end }] of locate(layer.textContentItemsStr, quote, before)) {
    const text = layer.textContentItemsStr[run] ?? "";
    const mark = Object.assign(document.createElement("mark"), { textContent: text.slice(start, end) });
    if (start < end) layer.textDivs[run]?.replaceChildren(text.slice(0, start), mark, text.slice(end));
  }
  const sheet = Object.assign(document.createElement("div"), { className: "pdf-page" });
  sheet.append(canvas, container);
  return { sheet, width: natural.width };
}

/**
 * Puts a page in `frame`, with its highlight in view. On a phone a page is wider than its frame, so that it can be read.
 * It then shrinks just as far as it must for the whole highlight to fit.
 */
export function showPage({ sheet, width }: DrawnPage, frame: HTMLElement) {
  // pdf.js sizes the text in multiples of this, so nothing can be measured before it is set.
  const scaleText = () => sheet.style.setProperty("--scale-factor", String(sheet.clientWidth / width));
  frame.replaceChildren(sheet);
  scaleText();
  const reach = reachOfMarks(sheet);
  const share = reach ? (frame.clientWidth - SLACK_PX) / (reach.right - reach.left) : 1;
  if (share < 1) {
    sheet.style.minWidth = `${sheet.clientWidth * share}px`;
    scaleText();
  }
  revealMark(sheet);
  new ResizeObserver(scaleText).observe(sheet);
}
