/** Has the browser save `url` as a file. */
export function download(url: string, name: string) {
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
}

export function downloadText(text: string, name: string) {
  const url = URL.createObjectURL(new Blob([text]));
  download(url, name);
  URL.revokeObjectURL(url);
}
