import './settings.css';

export { CopyAsCode } from './copy-as-code.tsx';
export { EndpointForm } from './endpoint-form.tsx';
export { SettingsPage } from './settings-page.tsx';
