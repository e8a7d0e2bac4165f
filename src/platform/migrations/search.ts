export const search: string = 'select';
