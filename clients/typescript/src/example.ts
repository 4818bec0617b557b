// A lookup, a bulk call, a guess, an error, an upload and a job: node dist/example.js URL SRC TGT WORD KEY
import { wordbridge } from "./index.js";

const [url, src, tgt, word, key] = process.argv.slice(2);
const client = wordbridge(url, key);

const lookup = await client.GET("/translate", { params: { query: { src, tgt, word, k: 3 } } });
const bulk = await client.POST("/induce", { body: { src, tgt, words: [word, "no such word"] } });
const guess = await client.GET("/translate", { params: { query: { src, tgt, word: `${word}2000`, guess: true } } });
const missing = await client.GET("/translate", { params: { query: { src, tgt: "nowhere", word } } });

const list = await client.POST("/uploads", { params: { query: { name: "words.txt" } }, body: new Blob([`${word}\n`]) });
let { data: job } = await client.POST("/jobs/induce", { body: { src, tgt, word_list: list.data?.id, k: 3, format: "muse" } });
const params = { path: { id: job!.id } };
while (job && !job.finished) {
  await new Promise((resolve) => setTimeout(resolve, 200));
  job = (await client.GET("/jobs/{id}", { params })).data;
}
const file = await client.GET("/jobs/{id}/result", { params, parseAs: "text" });

console.log(
  JSON.stringify({
    translations: lookup.data?.translations.map((translation) => translation.word),
    statuses: bulk.data?.results.map((answer) => answer.status),
    guess: guess.data?.status,
    problem: missing.error?.code,
    file: file.data,
  }),
);
