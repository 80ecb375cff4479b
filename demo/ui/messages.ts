// What the demo tells the player, and asks.
import { element, freePointer, setShown, setText } from './dom.js';

const NOTICE_MS = { info: 3000, warning: 12_000, error: 12_000 };

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Covers the page: the demo cannot go on. */
export function showFailure(error: unknown): void {
  element('failure').textContent = messageOf(error);
  element('failure').hidden = false;
  freePointer();
  // An open dialog would stay in front of the message.
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
}

export class Messages {
  private noticeTimer: ReturnType<typeof setTimeout> | undefined;

  /** The settings keep the browser's answer on show, beside Export. A refusal also gets one warning in a visit. */
  showPersistence(isPersistent: boolean): void {
    const [agreed, refused] = [element('persistent'), element('not-persistent')];
    if (!isPersistent && refused.hidden) {
      setShown('eviction', true);
      setTimeout(() => setShown('eviction', false), NOTICE_MS.warning);
    }
    agreed.hidden = !isPersistent;
    refused.hidden = isPersistent;
  }

  /** A problem stays on show for as long as it lasts, even with the HUD hidden. Null ends it. */
  showProblem(text: string | null): void {
    setShown('unsaved', text !== null);
    setText('unsaved', text ?? '');
  }

  showSaving(hasUnsavedEdits: boolean, problem: string | null): void {
    element('saving').textContent = problem ? 'Not saved' : hasUnsavedEdits ? 'Saving…' : 'Saved';
    this.showProblem(problem && `This world is not being saved, but you can export it. ${problem}`);
  }

  /** Whether the player agrees to lose some work. Esc and Enter both say no. */
  ask(question: string, yes = 'Replace'): Promise<boolean> {
    const dialog = element('question') as HTMLDialogElement;
    setText('question-text', question);
    setText('replace', yes);
    freePointer();
    dialog.returnValue = '';
    dialog.showModal();
    return new Promise((resolve) => {
      dialog.onclose = () => resolve(dialog.returnValue === 'yes');
    });
  }

  /** Shows the progress bar of a model. Without a fraction it only shows that work is going on. */
  showTask(text: string, fraction?: number): void {
    if (element('task').hidden) element('notice').hidden = true;
    element('task').hidden = false;
    element('task-name').textContent = text;
    if (fraction === undefined) element('task-progress').removeAttribute('value');
    else (element('task-progress') as HTMLProgressElement).value = fraction;
  }

  hideTask(): void {
    element('task').hidden = true;
  }

  /** The end of a wait leaves a later notice alone. */
  showWait(text: string, isWaiting: boolean): void {
    if (isWaiting) this.notify(text, 'busy');
    else if (element('notice').textContent === text) element('notice').hidden = true;
  }

  /** A 'busy' notice stays until the next one. */
  notify(text: string, kind: 'info' | 'busy' | 'warning' | 'error' = 'info'): void {
    const notice = element('notice');
    notice.textContent = text;
    notice.dataset.kind = kind;
    notice.hidden = false;
    clearTimeout(this.noticeTimer);
    if (kind !== 'busy') this.noticeTimer = setTimeout(() => notice.toggleAttribute('hidden', true), NOTICE_MS[kind]);
  }
}
