import type { Upload } from "../api/upload";
import { useStored } from "../lib/stored";

/** A question on its way to becoming a run. */
interface Draft {
  question: string;
  files: Upload[];
  collections: string[];
  /** Records to screen, if it becomes a review. */
  records?: Upload[];
  /** The fields of the Choose screen that were changed, by name. */
  changes?: Record<string, string>;
}

export const useDraft = () => useStored<Draft>("draft", { question: "", files: [], collections: [] }, sessionStorage);
