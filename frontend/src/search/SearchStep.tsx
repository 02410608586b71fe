import { useCursor } from "../clips/useCursor";
import { useConcept } from "../concepts/concept";
import { AnswerGrid } from "../labels/AnswerGrid";
import { useAnswers } from "../labels/useAnswers";
import { Page } from "../ui/Page";
import { SearchBar } from "./SearchBar";
import { SearchResults } from "./SearchResults";
import { useSearch, type Search } from "./useSearch";

function Hits({ search }: { search: Search }) {
  const cursor = useCursor(search.items.map((item) => item.clip.id));
  const answers = useAnswers(useConcept().id, "search");
  return <AnswerGrid items={search.items} cursor={cursor} answers={answers} pager={search.query} />;
}

export function SearchStep() {
  const concept = useConcept();
  const search = useSearch("concepts", concept.id, concept.phrases?.[0] ?? concept.name);
  return (
    <Page title={`Search · ${concept.name}`}>
      <SearchBar search={search} phrases={concept.phrases} />
      <SearchResults search={search}>
        <Hits search={search} />
      </SearchResults>
    </Page>
  );
}
