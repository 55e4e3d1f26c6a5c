import { FormDialog } from "./Dialog";
import { Select } from "./Form";

interface Props {
  name: string;
  /** Their names, by id. */
  others: Record<string, string>;
  outcome: string;
  onMerge: (into: string) => Promise<unknown>;
  onClose: () => void;
}

export function MergeDialog({ name, others, outcome, onMerge, onClose }: Props) {
  return (
    <FormDialog title={`Merge “${name}”`} submit="Merge" onClose={onClose} onSubmit={(value) => onMerge(value("into"))}>
      <Select label="Into" name="into" choices={others} hint={outcome} />
    </FormDialog>
  );
}
