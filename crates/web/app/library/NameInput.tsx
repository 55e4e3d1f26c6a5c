import { Input } from "../ui/Form";

/** The name of a new collection. "." and ".." are refused here, since no address can carry them to the server. */
export function NameInput() {
  return (
    <Input
      label="Name"
      name="name"
      required
      maxLength={64}
      pattern="(?!\s*\.{0,2}\s*$).*"
      title="Use more than spaces and dots."
    />
  );
}
