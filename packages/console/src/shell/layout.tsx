import { Badge, IconButton, Text } from '@radix-ui/themes';
import { Columns3, House, Inbox, Menu, Settings, SquarePen, X } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { Link, useLocation } from 'wouter';
import { Account } from './account.tsx';
import { ConversationList } from './conversation-list.tsx';
import { CrashBoundary } from './crash-boundary.tsx';
import { NavLink } from './nav-link.tsx';
import { usePendingActions } from './pending-actions.ts';

export function Layout({ children }: { children: ReactNode }): ReactNode {
  const [location] = useLocation();
  const [isMenuOpen, setMenuOpen] = useState(false);
  const main = useRef<HTMLElement>(null);
  const waiting = usePendingActions().data?.length ?? 0;
  const inbox = (
    <NavLink href="/inbox">
      <Inbox size={16} /> Inbox
      {waiting > 0 && (
        <Badge color="amber" variant="solid" radius="full" ml="auto">
          {waiting}
        </Badge>
      )}
    </NavLink>
  );

  return (
    <div
      className="layout"
      data-menu-open={isMenuOpen}
      onClickCapture={({ target }) => target instanceof Element && target.closest('a') && setMenuOpen(false)}
    >
      <button type="button" className="skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <header className="top">
        <IconButton
          className="phone-only"
          size="3"
          variant="ghost"
          color="gray"
          aria-label="Menu"
          aria-expanded={isMenuOpen}
          onClick={() => setMenuOpen(!isMenuOpen)}
        >
          {isMenuOpen ? <X size={20} /> : <Menu size={20} />}
        </IconButton>
        <Link href="/" className="brand">
          <img src="icon.svg" alt="" width={22} height={22} /> Harness Runtime
        </Link>
        <div className="phone-only">{inbox}</div>
      </header>
      <nav className="side" aria-label="Main">
        <NavLink href="/new">
          <SquarePen size={16} /> New conversation
        </NavLink>
        <NavLink href="/">
          <House size={16} /> Get started
        </NavLink>
        {inbox}
        <NavLink href="/compare">
          <Columns3 size={16} /> Compare
        </NavLink>
        <NavLink href="/settings">
          <Settings size={16} /> Settings
        </NavLink>
        <Text as="p" size="1" color="gray" weight="medium" mx="2" mt="4" mb="1">
          Conversations
        </Text>
        <div className="side-list">
          <ConversationList />
        </div>
        <Account />
      </nav>
      <main ref={main} tabIndex={-1}>
        <CrashBoundary location={location}>{children}</CrashBoundary>
      </main>
    </div>
  );
}
