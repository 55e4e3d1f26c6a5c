// The files of a folder that was dropped or chosen. As when the command line adds one, hidden files and those of kinds
// that are not read are left out.

import { counted, number } from "../lib/format";
import { announce } from "../lib/toasts";
import { enqueue } from "./imports";
import { readExtensions } from "./queries";

const MOST_FILES = 2_000;

/** A file with its path, which starts with the name of the folder itself. */
interface Found {
  path: string[];
  open: () => File | Promise<File>;
}

/** Office keeps a lock file called `~$name.docx` beside each file that is open. */
const isHidden = (name: string) => name.startsWith(".") || name.startsWith("~$");

export const addChosenFolder = (collection: string, files: File[]) =>
  addFound(
    collection,
    files
      .map((file) => ({ path: file.webkitRelativePath.split("/"), open: () => file }))
      .filter(({ path }) => !path.slice(1).some(isHidden)),
  );

export async function addDroppedFolders(collection: string, folders: FileSystemDirectoryEntry[]) {
  const found = await Promise.all(folders.map((folder) => walk(folder, [folder.name])));
  await addFound(collection, found.flat());
}

async function walk(folder: FileSystemDirectoryEntry, path: string[]): Promise<Found[]> {
  const reader = folder.createReader();
  // A browser gives the entries in batches, and then an empty one.
  const next = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
  let found: Found[] = [];
  for (let batch = await next(); batch.length > 0; batch = await next()) {
    for (const entry of batch.filter(({ name }) => !isHidden(name))) {
      const own = [...path, entry.name];
      const open = () => new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
      if (entry.isDirectory) found = found.concat(await walk(entry as FileSystemDirectoryEntry, own));
      else found.push({ path: own, open });
    }
  }
  return found;
}

/** A collection keeps its uploads side by side, so each is named by its path: `papers › 2024 › notes.md`. */
async function addFound(collection: string, found: Found[]) {
  const { extensions } = await readExtensions();
  const readable = found.filter(({ path }) => extensions.includes(extensionOf(path.at(-1) ?? "")));
  if (readable.length === 0) throw new Error("that folder has no file of a kind that can be read");
  if (readable.length > MOST_FILES)
    throw new Error(`that is over the limit of ${number(MOST_FILES)} files at once, so add its folders one by one`);
  const files = await Promise.all(readable.map(async ({ path, open }) => new File([await open()], path.join(" › "))));
  enqueue(
    collection,
    files.toSorted((a, b) => a.name.localeCompare(b.name)),
  );
  const skipped = found.length - readable.length;
  if (skipped > 0) announce(`Skipped ${counted(skipped, "file")} of a kind that is not read.`);
}

const extensionOf = (name: string) => /\.([^.]+)$/.exec(name)?.[1]?.toLowerCase() ?? "";
