import { Link } from "wouter";
import { Section } from "../ui/Page";
import { type SettingField, SettingsForm } from "./SettingsForm";
import { SlotTest } from "./SlotTest";

const PROVIDERS: SettingField[] = [
  {
    key: "search.providers",
    placeholder: "The keyless ones",
    hint: "With commas, from: searxng, tavily, brave, exa, perplexity, google, duckduckgo, wikipedia, openalex, arxiv, pubmed, europepmc, semanticscholar, crossref, github, stackexchange.",
    isWide: true,
  },
  { key: "search.searxng.url", placeholder: "http://127.0.0.1:8888" },
  { key: "contact", hint: "Told to sites and providers. Some then allow a higher rate." },
  { key: "search.web" },
  { key: "search.scholarly" },
  { key: "search.code" },
];

const READING: SettingField[] = [
  { key: "liveness.archive", hint: "For pages that have gone." },
  {
    key: "liveness.retractions",
    hint: "Asks Crossref, OpenAlex and PubMed.",
  },
  { key: "fetch.timeout_seconds" },
];

const EMBEDDER: SettingField[] = [
  { key: "library.embedder.base_url", placeholder: "The embedded model" },
  { key: "library.embedder.name" },
];

export function Search() {
  return (
    <>
      <SlotTest
        slot="search"
        title="Search"
        lead={
          <>
            A test makes one search with each provider. Once one is listed here, its key can be set under{" "}
            <Link href="/settings/secrets">Secrets</Link>.
          </>
        }
      >
        <SettingsForm fields={PROVIDERS} />
      </SlotTest>
      <Section title="Reading sources">
        <SettingsForm fields={READING} />
      </Section>
      <Section title="The library’s embedder" lead="It finds your documents by meaning. Reindex them after a change.">
        <SettingsForm fields={EMBEDDER} />
      </Section>
    </>
  );
}
