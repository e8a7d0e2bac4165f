export const accounts: string = 'select';
