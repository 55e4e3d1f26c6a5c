import { useAddToChat } from "../chat/adding";
import { Collection } from "../library/Collection";

/** Joins a collection to the chat, of which the library knows nothing. */
export default function CollectionScreen({ name }: { name: string }) {
  return <Collection key={name} name={name} addToChat={useAddToChat()} />;
}
