interface Rules {
  createHTML?(text: string): string;
  createScriptURL?(address: string): string;
}

const { trustedTypes } = globalThis as {
  trustedTypes?: { createPolicy<Given extends Rules>(name: string, rules: Given): Given };
};

/** An exception to the content policy, which must allow its name. */
export const trustedPolicy = <Given extends Rules>(name: 'blog' | 'push-worker', rules: Given): Given =>
  trustedTypes?.createPolicy(name, rules) ?? rules;
