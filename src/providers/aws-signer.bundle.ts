import { AwsV4Signer } from 'aws4fetch';
import type { HttpRequest } from '../host/http.ts';

/** The headers of a Signature Version 4. `exported` is what `aws configure export-credentials` prints. */
export async function sign({ url, method, body = [] }: HttpRequest, exported: string): Promise<Record<string, string>> {
  const {
    AccessKeyId: accessKeyId,
    SecretAccessKey: secretAccessKey,
    SessionToken: sessionToken,
  } = JSON.parse(exported);
  const [service, region] = new URL(url).hostname.split('.');
  const credentials = { accessKeyId, secretAccessKey, sessionToken };
  const signer = new AwsV4Signer({
    url,
    method,
    body: Buffer.concat(body).toString(),
    service,
    region,
    ...credentials,
  });
  return Object.fromEntries((await signer.sign()).headers);
}
