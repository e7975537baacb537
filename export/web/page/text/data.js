// In a site and in the npm package, this module holds the rules themselves.

export { default } from "../../../../kseq/text/rules.json" with { type: "json" };
