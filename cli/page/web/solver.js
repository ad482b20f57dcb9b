// Asking questions, of the server or of Python in a web worker. Either gives the same messages.

const NO_CONNECTION =
  "The markov page command does not answer. If it has stopped, run it again. This page keeps trying.";
const [BUSY, RETRY, SLOW_TO_LOAD] = [429, 700, 20_000]; // a status, and milliseconds

export class Server {
  patience = 250; // milliseconds for an old question to finish, before its process is killed

  /** A question that fails on the way, or finds the server busy, is asked again until it is cancelled. */
  async ask(question, receive) {
    this.request = new AbortController();
    const { signal } = this.request;
    while (!signal.aborted) {
      try {
        if (await this.answered(question, receive, signal)) return;
      } catch {
        if (!signal.aborted) receive({ trouble: NO_CONNECTION });
      }
      await new Promise((resolve) => setTimeout(resolve, RETRY));
    }
  }

  async answered(question, receive, signal) {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch("ask", { method: "POST", headers, body: JSON.stringify(question), signal });
    if (response.status === BUSY) return false;
    if (response.status >= 500) throw new Error("Something on the way has failed.");
    if (!response.ok) {
      receive({ error: "The question is too long.", done: true });
      return true;
    }
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = ""; ; ) {
      const { value } = await reader.read();
      if (value === undefined) throw new Error("The answer broke off.");
      const lines = (rest + value).split("\n");
      rest = lines.pop();
      for (const message of lines.map((line) => JSON.parse(line))) {
        receive({ trouble: null, ...message });
        if (message.done) return true;
      }
    }
  }

  cancel() {
    this.request.abort();
  }
}

export class Browser {
  patience = 2500; // about what it takes to load Python again

  constructor(setUp, whenStateChanges) {
    this.setUp = { ...setUp, runtime: new URL(setUp.runtime, location.href).href };
    this.whenStateChanges = whenStateChanges;
    this.load();
  }

  load() {
    const source = this.setUp.worker;
    // A page that is opened from a disk has no origin, and so may not start a module from a blob.
    const url = location.protocol.startsWith("http")
      ? URL.createObjectURL(new Blob([source], { type: "text/javascript" }))
      : `data:text/javascript,${encodeURIComponent(source)}`;
    this.state = "loading";
    this.trouble = null;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.trouble = `Python has not yet come from ${this.setUp.runtime}. Check the connection, or wait.`;
      this.whenStateChanges();
    }, SLOW_TO_LOAD);
    this.worker = new Worker(url, { type: "module" });
    this.worker.onmessage = ({ data }) => (data.state ? this.become(data.state) : this.receive(JSON.parse(data)));
    this.worker.onerror = () => this.become("failed");
    this.worker.postMessage(this.setUp);
  }

  become(state) {
    this.state = state;
    this.trouble = null;
    clearTimeout(this.timer);
    if (state !== "ready") {
      this.worker.terminate();
      const error = state === "crashed" ? "Python has run out of room in the browser. Try a smaller case." : undefined;
      this.receive?.({ error, done: true });
    }
    this.whenStateChanges();
  }

  get isLoading() {
    return this.state === "loading";
  }

  get failure() {
    if (this.state !== "failed") return null;
    return `Python could not be loaded from ${this.setUp.runtime}, so this page can work out no new answers. Check the connection, and change anything here to try again.`;
  }

  ask(question, receive) {
    if (this.state === "failed" || this.state === "crashed") this.load();
    this.receive = receive;
    this.worker.postMessage(JSON.stringify(question));
  }

  cancel() {
    this.worker.terminate();
    this.load();
  }
}

/** Asks one question at a time. Of those that wait only the newest is kept, and it soon cancels the old one. */
export class Asker {
  constructor(solver) {
    this.solver = solver;
  }

  ask(question, receive) {
    this.waiting = { question, receive };
    if (this.running) this.timer ??= setTimeout(() => this.giveUp(), this.solver.patience);
    else this.next();
  }

  giveUp() {
    if (this.solver.isLoading) {
      this.timer = setTimeout(() => this.giveUp(), this.solver.patience);
    } else {
      this.solver.cancel();
      this.next();
    }
  }

  next() {
    clearTimeout(this.timer);
    const job = this.waiting;
    [this.running, this.waiting, this.timer] = [job, null, null];
    if (!job) return;
    this.solver.ask(job.question, (message) => {
      if (this.running !== job) return;
      job.receive(message);
      if (message.done) this.next();
    });
  }
}
