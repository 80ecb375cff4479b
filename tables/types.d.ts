/** AssemblyScript's byte, for cell-tables.ts. */
declare type u8 = number;
