// When the screen clears itself, so that the next visitor sees nothing of the last.

export const IDLE = 120_000;
export const AFTER_GOODBYE = 30_000;
export const AFTER_VERDICT = 3000;

const WARNING = 20_000;
const STORED = "buds.deadline";

/** The deadline is stored, and checked against the clock, so it holds through a reload or a sleeping tab. */
export class Countdown {
  #length = IDLE;

  constructor({ warn, expire }) {
    const check = () => {
      const left = this.#left;
      if (left <= 0) expire();
      else warn(this.#length === IDLE && left <= WARNING);
    };
    setInterval(check, 500);
    for (const event of ["pointerdown", "keydown", "input", "wheel"]) {
      addEventListener(event, () => this.expired || this.restart(), { capture: true, passive: true });
    }
  }

  get expired() {
    return this.#left <= 0;
  }

  get #left() {
    return Number(sessionStorage.getItem(STORED)) - Date.now();
  }

  restart(length = this.#length) {
    this.#length = length;
    sessionStorage.setItem(STORED, Date.now() + length);
  }
}
