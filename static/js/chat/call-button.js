// A spoken call. The microphone stays open while the guide speaks, so that the visitor can interrupt.

import { byId } from "../dom.js";
import { Listener, Recognition } from "./listener.js";

const FAILURES = {
  "not-allowed": "The microphone was refused.",
  "audio-capture": "No microphone was found.",
  network: "The browser’s speech service cannot be reached.",
};
const SHORTEST_ECHO = 3; // words; fewer may be an answer that repeats an option

const wordsIn = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

export class CallButton {
  on = false;
  #page;
  #listener;
  #consented = false;
  #speaking = null;
  #overheard = null; // what the guide was saying when the present utterance began

  /** `page` has `say(caption, input)`, `notify(text)`, `active()` and `lastReply()`. */
  constructor(page) {
    this.#page = page;
    this.#listener = new Listener({
      partial: (words) => this.#partial(words),
      utterance: (words, result) => this.#utterance(words, result),
      failure: (code) => this.#fail(FAILURES[code] ?? "Speech recognition is not available."),
    });
    byId("call").onclick = () => (this.on ? this.#hangUp() : this.#dial());
    byId("interrupt").onclick = () => this.hush();
    byId("consent").onclose = ({ target }) => {
      this.#consented = target.returnValue === "yes";
      if (this.#consented) this.#dial();
    };
    addEventListener("keydown", ({ key }) => key === "Escape" && this.hush());
    addEventListener("pagehide", () => this.#hangUp());
  }

  /** Each visitor is asked for themselves. */
  reset() {
    this.#hangUp();
    this.#consented = false;
    byId("consent").close("");
  }

  answer(reply) {
    if (!this.on) return;
    this.hush();
    if (reply.done) this.#hangUp();
    if (!window.speechSynthesis) return;
    const speech = (this.#speaking = Object.assign(new SpeechSynthesisUtterance(reply.speech), {
      lang: "en-GB",
    }));
    speech.onend = speech.onerror = () => {
      if (this.#speaking !== speech) return;
      this.#speaking = null;
      if (this.on && this.#overheard) this.#listen(); // or the echo would run into the answer
      this.#page.active();
      this.#show();
    };
    speechSynthesis.speak(speech);
    this.#show();
  }

  hush() {
    if (!this.#speaking) return;
    this.#speaking = null;
    speechSynthesis.cancel();
    this.#show();
  }

  #dial() {
    if (!Recognition) return this.#fail("This browser has no speech recognition.");
    if (!this.#consented) return Object.assign(byId("consent"), { returnValue: "" }).showModal();
    this.on = true;
    this.#page.notify("");
    this.#listen();
    this.#show();
    const last = this.#page.lastReply();
    if (last && !last.done) this.answer(last);
  }

  #listen() {
    this.#overheard = null;
    this.#listener.listen();
  }

  #hangUp() {
    this.on = false;
    this.#listener.stop();
    this.hush();
    this.#show();
  }

  #fail(cause) {
    this.#hangUp();
    this.#page.notify(`${cause} You can keep typing.`);
    byId("message").focus();
  }

  #partial(words) {
    this.#overheard ??= this.#speaking?.text;
    if (this.#isEcho(words)) return;
    this.hush();
    this.#show(words);
  }

  #utterance(words, result) {
    const echo = this.#isEcho(words) && wordsIn(words).length >= SHORTEST_ECHO;
    this.#overheard = null;
    this.#show();
    if (!echo) this.#page.say(words, { vendor: "webspeech", result });
  }

  /** Loudspeakers reach the microphone, and the guide must not answer itself. */
  #isEcho(words) {
    const spoken = new Set(wordsIn(this.#overheard ?? ""));
    const heard = wordsIn(words);
    return heard.filter((word) => spoken.has(word)).length >= 0.8 * heard.length;
  }

  #show(words = "") {
    byId("call").classList.toggle("live", this.on);
    byId("call").lastElementChild.textContent = this.on ? "Hang up" : "Call";
    byId("line").hidden = !this.on;
    byId("interrupt").hidden = !this.#speaking;
    byId("hearing").textContent = words ? `“${words}”` : this.#speaking ? "Speaking…" : "Listening…";
  }
}
