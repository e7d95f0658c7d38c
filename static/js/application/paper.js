import { showFirstError } from "./fields.js";

showFirstError();
