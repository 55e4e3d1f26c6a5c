import { useMutation } from "@tanstack/react-query";
import { announce } from "../ui/Toasts";
import { queryClient } from "./queries";

/** A change on the server, after which all that is on screen is read again. The caller shows its error. */
export function useChange<Input = void, Output = unknown>(
  perform: (input: Input) => Promise<Output>,
  onError?: (error: Error) => void,
) {
  return useMutation({ mutationFn: perform, onError, onSettled: () => void queryClient.invalidateQueries() });
}

/** As `useChange`, with its error shown as a toast. */
export function useAction<Input = void, Output = unknown>(perform: (input: Input) => Promise<Output>) {
  return useChange(perform, announce);
}
