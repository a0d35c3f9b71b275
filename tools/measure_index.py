"""Full text against an embeddings endpoint: python -m tools.measure_index URL MODEL.

The lessons and the requests, two for each, are invented and model-labelled. The first request
shares a word with its lesson; the second is a paraphrase or is in English.
"""

import json
import sys
from collections.abc import Sequence
from urllib.request import Request, urlopen

from brain import index
from brain.snapshot import Snapshot

CASES = """\
Une chaîne qui saute a usé sa cassette.|ma chaîne saute en côte|my chain keeps skipping
Un levier de frein mou demande une purge.|le levier est tout mou|je n'arrive plus à m'arrêter
Une batterie gonflée ne se répare pas.|batterie gonflée|l'accumulateur a pris du volume
Après une chute, examiner le cadre et la fourche.|j'ai fait une chute|je suis tombé hier
Une crevaison répétée vient du fond de jante.|encore une crevaison|third flat tyre this month
Près de la mer, proposer de l'inox contre la rouille.|tout est rouillé|le sel corrode le métal
Un siège pour enfant exige un porte-bagages.|poser un siège enfant|transporter mon bébé
Un éclairage en panne vient souvent de la dynamo.|éclairage HS|ma lampe ne s'allume plus
Une selle qui fait mal se règle avant de se changer.|selle trop dure|douleur quand je suis assis
Une roue voilée peut cacher un rayon cassé.|roue voilée|my wheel wobbles
Un antivol bloqué ne se coupe que sur facture.|antivol coincé|j'ai perdu la clé du cadenas
Un craquement au pédalage vient du boîtier.|un craquement bizarre|noise when I pedal
"""


def main(url: str, model: str) -> None:
    def embed(texts: Sequence[str]) -> list[list[float]]:
        body = json.dumps({"model": model, "input": texts}).encode()
        request = Request(f"{url}/embeddings", body, {"Content-Type": "application/json"})
        with urlopen(request) as response:
            return [row["embedding"] for row in json.load(response)["data"]]

    cases = {f"lecons/{n}.md": line.split("|") for n, line in enumerate(CASES.splitlines())}
    snapshot = Snapshot("", {path: case[0] for path, case in cases.items()})
    published = index.loads(index.dumps(index.build(snapshot, embed)))
    for name, method in ("full text", None), ("with embeddings", embed):
        for wording, column in ("same words", 1), ("other words", 2):
            hits = {path: published.search(case[column], method) for path, case in cases.items()}
            first, three = (
                sum(path in [hit.passage.path for hit in hits[path][:top]] for path in cases)
                for top in (1, 3)
            )
            print(f"{name}, {wording}: first {first}, in the first three {three}, of {len(cases)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
