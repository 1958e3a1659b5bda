// Short names for what the scripts of the hero's page do to its elements.
export function byId(id) {
  return document.getElementById(id);
}

export function all(selector, within = document) {
  return [...within.querySelectorAll(selector)];
}

export function setPressed(button, isPressed) {
  button.setAttribute("aria-pressed", String(isPressed));
}

// Setting a value moves the caret, even if it is the same value.
export function setValue(input, value) {
  if (input.value !== value) input.value = value;
}
