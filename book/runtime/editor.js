// CodeMirror, set up for Python. The build bundles this file as the global `Editor`.

import { indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { minimalSetup } from "codemirror";

const UNTIL_ANOTHER_KEY = 24 * 3600 * 1000;

// Put an editor in front of a text area, which it hides and keeps up to date. Returns a function
// that replaces the editor's text.
export function cover(area) {
  const attribute = (name) => [name, area.getAttribute(name)];
  const view = new EditorView({
    doc: area.value,
    selection: { anchor: area.selectionStart, head: area.selectionEnd },
    extensions: [
      minimalSetup,
      lineNumbers(),
      python(),
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      syntaxHighlighting(classHighlighter),
      keymap.of([indentWithTab]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of(
        Object.fromEntries(["aria-label", "aria-describedby"].map(attribute)),
      ),
      // Someone who is only passing through with Tab must not get caught, or change the answer.
      EditorView.domEventHandlers({
        focus: (_, view) => view.setTabFocusMode(UNTIL_ANOTHER_KEY),
        click: (_, view) => view.setTabFocusMode(false),
      }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged || area.value === state.doc.toString()) return;
        area.value = state.doc.toString();
        area.dispatchEvent(new Event("input"));
      }),
    ],
  });
  const focused = document.activeElement === area;
  area.before(view.dom);
  if (focused) view.focus();
  area.hidden = true;
  return (text) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
}
