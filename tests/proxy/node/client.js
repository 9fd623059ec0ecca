// Asks the proxy at the given URL in each way that the npm client has, and prints what a user would see.
import OpenAI from "openai";

const [baseURL, given] = process.argv.slice(2);
const { chat, responses } = JSON.parse(given);
const client = new OpenAI({ baseURL, apiKey: "sk-caller", maxRetries: 0 });

const whole = await client.chat.completions.create(chat).withResponse();
let streamed = "";
let last;
for await (last of await client.chat.completions.create({ ...chat, stream: true })) {
  streamed += last.choices[0]?.delta.content ?? "";
}
const helped = await client.chat.completions.stream(chat).finalContent();
const response = await client.responses.create(responses);
let deltas = "";
const events = client.responses.stream(responses).on("response.output_text.delta", (event) => (deltas += event.delta));
const final = await events.finalResponse();

console.log(
  JSON.stringify({
    texts: [whole.data.choices[0].message.content, streamed, helped, response.output_text, deltas, final.output[0].content[0].text],
    verdicts: [whole.response.headers.get("x-sayso-verdict"), last.sayso.verdict],
  }),
);
