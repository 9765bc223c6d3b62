/** What a rotation did to the documents, or to the blobs. */
export interface Tally {
  rewritten: number;
  /** The names of those that open under neither key. They are left as they are. */
  damaged: string[];
}

export interface Progress {
  done: number;
  /** Absent where it is not known beforehand. */
  total?: number;
}
