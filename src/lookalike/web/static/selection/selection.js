// The selected pictures. They stay selected from one search to the next.

export const MOST_SELECTED = 10_000;

class Selection extends EventTarget {
  #pictures = new Map();

  get size() {
    return this.#pictures.size;
  }

  /** In the order in which they were selected. */
  get pictures() {
    return [...this.#pictures.values()];
  }

  has({ id }) {
    return this.#pictures.has(id);
  }

  add(pictures) {
    for (const picture of pictures) this.#pictures.set(picture.id, picture);
    this.#changed();
  }

  toggle(picture) {
    if (!this.#pictures.delete(picture.id)) this.#pictures.set(picture.id, picture);
    this.#changed();
  }

  clear() {
    this.#pictures.clear();
    this.#changed();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}

export const selection = new Selection();
