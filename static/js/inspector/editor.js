// Sends a hand-written N-best list.

import { byId } from "../dom.js";
import { town } from "../town.js";

const list = byId("n-best");

export class Editor {
  constructor(send) {
    byId("editor").onsubmit = (event) => {
      event.preventDefault();
      const lines = list.value
        .split("\n")
        .map((line) => line.trim())
        .filter(Boolean);
      this.refused("");
      send({ caption: lines.join("\n"), input: { hypotheses: lines.map(hypothesis) }, written: true });
    };
  }

  get edited() {
    return list.value !== list.defaultValue;
  }

  /** Two readings that disagree, in the town's own values. */
  suggest() {
    const [slot, { common }] = Object.entries(town.goals).find(([, goal]) => goal.common.length > 1) ?? [
      "",
      {},
    ];
    const written = (value) => (/[,()=|"]/.test(value) ? JSON.stringify(value) : value);
    const lines = slot
      ? [0.5, 0.4].map((score, at) => `${score} inform(${slot}=${written(common[at])})`)
      : [];
    list.defaultValue = lines.join("\n");
  }

  /** The server counts hypotheses from 0. */
  refused(message) {
    byId("editor-error").textContent = message.replace(
      /hypotheses\.(\d+)\.\w+/g,
      (_, at) => `Line ${Number(at) + 1}`,
    );
  }

  reset() {
    byId("editor").reset();
    this.refused("");
  }
}

/** The score may come before or after the act. With none, the server ranks by position. */
function hypothesis(line) {
  const [, first, act, last] = line.match(/^(-?\d*[.,]?\d+)?\s*(.*?)\s*(-?\d*[.,]?\d+)?$/s);
  const score = first ?? last;
  return score ? { act, score: Number(score.replace(",", ".")) } : { act };
}
