import { yamlDialog } from "./dialogs.js";

const EXAMPLE = `name: get_price
description: Price of a service
examples: ["How much is a cleaning?"]
effect: read  # or write, which the customer must confirm
parameters:
  type: object
  properties:
    service: {type: string}
  required: [service]
http:
  method: POST
  url: https://example.com/price
`;

/** Edit an HTTP skill, or write a new one from an example. */
export const editSkill = (skill, save) =>
  yamlDialog(
    skill ? `Edit ${skill.name}` : "New HTTP skill",
    skill ?? EXAMPLE,
    "Name a secret as {secret: name}.",
    (next) => {
      if (typeof next.name !== "string") throw new Error("name: a skill needs one");
      return save(next);
    },
  );
