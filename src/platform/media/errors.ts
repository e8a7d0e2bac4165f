/** The upload is the client's mistake. The message is worded for whoever sent it. */
export class UploadRefused extends Error {
  /** The form field at fault, or `body` for the request as a whole. */
  readonly field: string;

  constructor(field: string, message: string) {
    super(message);
    this.field = field;
  }
}

/** The file itself is bad, so trying again is useless. The message is worded for its owner. */
export class UnreadableMedia extends Error {}
