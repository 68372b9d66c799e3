import { expect, test } from 'vitest';
import { SeenSecrets } from '../../../../electron/recording/proxy/secrets.ts';

test('a key is masked whole, though a part of it was seen earlier as another secret', () => {
  const [project, url] = ['project-4711-shop', new URL('http://gateway.test/v1/messages')];
  const key = `sk-${project}-0123456789abcdef`;
  const secrets = new SeenSecrets();
  secrets.learn({}, new URL(`?project=${project}`, url));
  secrets.learn({ authorization: `Bearer ${key}` }, url);
  expect(secrets.mask(`Bad key ${key} for ${project}.`)).toMatch(/^Bad key \[redacted\]\*+ for \[redacted\]\*+\.$/);
});
